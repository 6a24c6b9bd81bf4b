"""Hashes of what code does: blind to comments, docstrings, layout and file times."""

import ast
import hashlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parents[1]


def digest(*parts: str | bytes) -> str:
    encoded = (part.encode() if isinstance(part, str) else part for part in parts)
    return hashlib.sha256(b"\0".join(encoded)).hexdigest()[:16]


@cache
def source_file(module: str) -> Path | None:
    """The file of one of this package's modules, without importing it."""
    top, *rest = module.split(".")
    path = PACKAGE.joinpath(*rest)
    candidates = (path / "__init__.py", path.with_suffix(".py")) if top == PACKAGE.name else ()
    return next((file for file in candidates if file.is_file()), None)


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """Every statement below `node`: imports and docstrings are never inside an expression."""
    yield node
    for field in ("body", "orelse", "handlers", "finalbody", "cases"):
        for child in getattr(node, field, ()):
            yield from _statements(child)


@cache
def syntax_tree(file: Path) -> ast.Module:
    tree = ast.parse(file.read_bytes(), file)
    for node in _statements(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node):
            del node.body[0]
    return tree


@cache
def imported_names(file: Path) -> frozenset[str]:
    """Dotted names that `file` imports anywhere, inside functions too."""
    names = set()
    for node in _statements(syntax_tree(file)):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module:
            names |= {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}
    return frozenset(names)


@cache
def import_closure(*files: Path) -> tuple[Path, ...]:
    """`files`, and every file of this package that they import, directly or not."""
    found = list(files)
    for file in found:
        imported = filter(None, map(source_file, sorted(imported_names(file))))
        found += [other for other in dict.fromkeys(imported) if other not in found]
    return tuple(found)


@cache
def _file_hash(file: Path) -> str:
    return digest(ast.dump(syntax_tree(file)))


def code_hash(*files: Path) -> str:
    return digest(*sorted(map(_file_hash, import_closure(*files))))


def locate(name: str) -> tuple[Path, int] | None:
    """The file and line of a dotted name: a module of this package, or a definition inside one."""
    if file := source_file(name):
        return file, 1
    owner, _, member = name.rpartition(".")
    if not (owner and (place := locate(owner))):
        return None
    for node in _statements(syntax_tree(place[0])):
        if (
            isinstance(node, ast.ClassDef | ast.FunctionDef)
            and node.name == member
            and node.lineno >= place[1]
        ):
            return place[0], node.lineno
    return None
