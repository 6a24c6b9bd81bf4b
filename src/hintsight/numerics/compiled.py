"""Numba compilation: a cache that can cost time but never give a wrong result, and cheap calls between kernels.

Numba's internals are used only here and in polynomials.py. pyproject.toml bounds its version, and the tests of the
two files cover what we rely on.
"""

import hashlib
import inspect
import pickle
import sys
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import numba
import numpy as np
from numba import types
from numba.core import cgutils, sigutils
from numba.core.compiler import CompileResult
from numba.core.imputils import impl_ret_borrowed
from numba.core.runtime import rtsys
from numba.core.serialize import dumps
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    NativeValue,
    infer_getattr,
    intrinsic,
    lower_getattr_generic,
    models,
    overload,
    register_model,
    typeof_impl,
    unbox,
)

from hintsight.fingerprint import cache_folder, code_hash, digest

Function = TypeVar("Function", bound=Callable[..., Any])
Class = TypeVar("Class", bound=type)
TOOLS = (sys.version, numba.__version__, np.__version__)
INLINED: Any = {"_nrt": False, "forceinline": True}
CHECKSUM_BYTES = hashlib.sha256().digest_size


class KernelCache:
    """One kernel's machine code, in a folder named after the hash of all the code that its file imports.

    Numba's own cache looks at that file alone, so it misses an edit to a callee. It also numbers a kernel's
    signatures in an index that it does not lock, so two processes can cross them. Here each signature has a
    file of its own, which says what it holds. If that is damaged or out of reach, the kernel is compiled.

    A dispatcher uses `cache_path`, `load_overload` and `save_overload`.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self.cache_path = cache_folder() / digest(code_hash(Path(inspect.getfile(function))), *TOOLS)

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Returns the stored code, or None.

        It needs only Numba's runtime. Numba's own cache first imports all that it could compile, SciPy too,
        which takes half of a short command's time.
        """
        key = self._key(signature, context.codegen())
        with suppress(OSError, ImportError, AttributeError):  # the last two: an argument's class has moved
            content = self._file(key).read_bytes()
            checksum, entry = content[:CHECKSUM_BYTES], content[CHECKSUM_BYTES:]
            if hashlib.sha256(entry).digest() == checksum:
                stored_key, code = pickle.loads(entry)
                if stored_key == key:
                    rtsys.initialize(context)
                    return CompileResult._rebuild(context, *code)
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # addresses that hold only in this process
            return
        key = self._key(signature, compiled.codegen)
        entry, draft = dumps((key, compiled._reduce())), self.cache_path / f"{uuid.uuid4().hex}.partial"
        with suppress(OSError):
            self.cache_path.mkdir(parents=True, exist_ok=True)
            try:
                draft.write_bytes(hashlib.sha256(entry).digest() + entry)
                draft.replace(self._file(key))
            finally:
                draft.unlink(missing_ok=True)

    def _key(self, signature: Any, codegen: Any) -> tuple[Any, ...]:
        """Gives the arguments' types, the processor, and a hash of the function's bytecode and closure."""
        arguments, _ = sigutils.normalize_signature(signature)  # `address` also states the return type
        closure = [cell.cell_contents for cell in self._function.__closure__ or ()]
        return (
            tuple(arguments),
            codegen.magic_tuple(),
            digest(self._function.__code__.co_code, dumps(closure)),
        )

    def _file(self, key: object) -> Path:
        name = f"{self._function.__module__}.{self._function.__qualname__}"
        return self.cache_path / f"{name}-{digest(repr(key))}.nbc"


def kernel(allocates: bool = False, **options: Any) -> Callable[[Function], Function]:
    """`numba.njit`, with a `KernelCache`. A user's own Numba code is cached as usual.

    Unless a kernel `allocates` arrays, it counts no references, which would be most of a short one's cost.
    """
    options |= {"_nrt": allocates, "no_cfunc_wrapper": True}

    def decorate(function: Function) -> Function:
        compiled: Any = numba.njit(error_model="numpy", **options)(function)
        compiled._cache = KernelCache(function)
        return compiled

    return decorate


round_kernel = kernel(forceinline=True)  # for code that runs in every round
part_of_kernel = kernel(inline="always")  # for a helper with one caller, so it is compiled only once


# The rest lets compiled code take a kernel by its address, and a NamedTuple by reference, so that one compiled
# loop serves every learner. Numba's own way looks a kernel up on every call from Python, and passes a tuple of
# arrays as dozens of words, which together would be most of a game's cost.


def is_kernel(function: object) -> bool:
    return isinstance(function, numba.core.dispatcher.Dispatcher)


def address(kernel: Any, *arguments: Any) -> int:
    """Where the machine code is of a kernel that takes arguments of these types and returns nothing."""
    compiled = kernel.get_compile_result(types.void(*arguments))
    return compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)


def call(function: Any, *arguments: Any) -> None:
    """In compiled code `function` is an `address`, and nothing checks that it was taken for these types."""
    function(*arguments)


def by_reference(named_tuple: Class) -> Class:
    """Kernels may read the fields of such a tuple and pass it on, but neither build nor return one."""
    as_tuple = typeof_impl.dispatch(tuple)
    typeof_impl.register(named_tuple)(lambda value, context: Reference(as_tuple(value, context)))
    return named_tuple


# `strict` would compare the annotations.
@overload(call, jit_options=INLINED, strict=False)
def _compiled_call(function: Any, *arguments: Any) -> Any:
    return lambda function, *arguments: _jump(function, arguments)  # type: ignore[call-arg]


@intrinsic
def _jump(typing_context: Any, function: Any, arguments: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        convention, kinds = context.call_conv, tuple(arguments)
        target = builder.inttoptr(values[0], convention.get_function_type(types.void, kinds).as_pointer())
        given = cgutils.unpack_tuple(builder, values[1])
        status, _ = convention.call_function(builder, target, types.void, kinds, given)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return context.get_dummy_value()

    return types.void(function, arguments), generate


class Reference(types.Type):
    def __init__(self, target: Any) -> None:
        self.target = target
        super().__init__(f"Reference({target})")


register_model(Reference)(models.OpaqueModel)


@unbox(Reference)
def _from_python(reference: Reference, value: Any, unboxer: Any) -> NativeValue:
    """The tuple lives on the stack for as long as the call from Python lasts."""
    native = unboxer.unbox(reference.target, value)
    pointer = unboxer.builder.bitcast(
        cgutils.alloca_once_value(unboxer.builder, native.value), cgutils.voidptr_t
    )

    def release() -> None:
        if native.cleanup:
            native.cleanup()
        if unboxer.context.enable_nrt:
            unboxer.context.nrt.decref(unboxer.builder, reference.target, native.value)

    return NativeValue(pointer, native.is_error, release)


@infer_getattr
class _FieldTypes(AttributeTemplate):
    key = Reference

    def generic_resolve(self, reference: Reference, name: str) -> Any:  # type: ignore[override]
        return dict(zip(reference.target.fields, reference.target, strict=True)).get(name)


@lower_getattr_generic(Reference)
def _read_field(context: Any, builder: Any, reference: Reference, pointer: Any, name: str) -> Any:
    index, layout = reference.target.fields.index(name), context.get_value_type(reference.target)
    field = cgutils.gep_inbounds(builder, builder.bitcast(pointer, layout.as_pointer()), 0, index)
    return impl_ret_borrowed(context, builder, reference.target[index], builder.load(field))
