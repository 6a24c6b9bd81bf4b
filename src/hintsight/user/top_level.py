"""Reads which names a user's files compute from which, when they are imported."""

import ast
import linecache
import re
from collections.abc import Iterable, Iterator


def derived_names(files: Iterable[str], origin: re.Pattern[str]) -> set[str]:
    """The names whose definitions use a name that matches `origin`, directly or through one another.

    An attribute of a class is `Class.name`, and default arguments are named as `SourceCode` names them.
    """
    definitions: list[tuple[str, set[str]]] = []
    for file in files:
        linecache.checkcache(file)
        definitions += _definitions(ast.parse("".join(linecache.getlines(file))).body, "")
    derived: set[str] = set()
    while new := {
        name
        for name, used in definitions
        if name not in derived and (used & derived or any(map(origin.fullmatch, used)))
    }:
        derived |= new
    return derived


def _definitions(statements: list[ast.stmt], scope: str) -> Iterator[tuple[str, set[str]]]:
    """Each name that the statements define, with the names that its definition uses."""
    for statement in statements:
        if isinstance(statement, ast.ClassDef):
            yield from _definitions(statement.body, f"{scope}{statement.name}.")
        elif isinstance(statement, ast.FunctionDef):
            defaults = filter(None, [*statement.args.defaults, *statement.args.kw_defaults])
            yield f"a default argument of {scope}{statement.name}", _used(*defaults)
            yield scope + statement.name, _used(*statement.body)
        elif isinstance(statement, ast.Import | ast.ImportFrom):
            for alias in statement.names:
                # A plain import names only the package.
                if isinstance(statement, ast.ImportFrom) or alias.asname:
                    path = f"{getattr(statement, 'module', '')}.{alias.name}"
                    yield alias.asname or alias.name, set(path.split("."))
        elif isinstance(statement, ast.Assign | ast.AnnAssign | ast.AugAssign) and statement.value:
            for node in ast.walk(statement):
                if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                    yield scope + node.id, _used(statement.value)


def _used(*trees: ast.AST) -> set[str]:
    nodes = [node for tree in trees for node in ast.walk(tree)]
    attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    return attributes | {node.id for node in nodes if isinstance(node, ast.Name)}
