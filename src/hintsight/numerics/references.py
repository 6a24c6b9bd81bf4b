"""Lets compiled code take a kernel by its address, and a NamedTuple by reference.

So one compiled loop serves every learner at full speed. Numba's own way looks a kernel up on every call
from Python, and passes a tuple of arrays as dozens of words, which together would be most of a game's cost.
"""

from typing import Any, TypeVar

from numba import types
from numba.core import cgutils
from numba.core.imputils import impl_ret_borrowed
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

INLINED: Any = {"_nrt": False, "forceinline": True}
Class = TypeVar("Class", bound=type)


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


@overload(call, jit_options=INLINED, strict=False)  # strict would compare the annotations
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
