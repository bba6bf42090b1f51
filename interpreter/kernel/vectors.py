"""A row of floats that numba treats as one value, so that it stays in vector registers."""

from collections.abc import Callable
from typing import Any

from dicelang.interpreter.kernel.toolchain import extending, ir, numba

types, intrinsic, models = numba.types, extending.intrinsic, extending.models

WIDTH = 32
_ROW = ir.VectorType(ir.DoubleType(), WIDTH)


class _Lanes(numba.types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(name="Lanes")


extending.register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _ROW))
_LANES = _Lanes()


def _row(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    return builder.bitcast(builder.gep(data, [args[1]]), _ROW.as_pointer())


def _load(_: Any, array: Any, start: Any) -> Any:
    return _LANES(array, types.int64), lambda *given: given[1].load(_row(*given), align=8)


def _save(_: Any, array: Any, start: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[2], _row(context, builder, signature, args), align=8)
        return context.get_dummy_value()

    return types.void(array, types.int64, _LANES), generate


def _spread(_: Any, number: Any) -> Any:
    def generate(_: Any, builder: Any, __: Any, args: Any) -> Any:
        one = builder.insert_element(_ROW(None), args[0], ir.IntType(32)(0))
        return builder.shuffle_vector(one, one, ir.VectorType(ir.IntType(32), WIDTH)(None))

    return _LANES(types.float64), generate


def _pairwise(make: Callable[[Any, Any, Any], Any]) -> Any:
    def typed(_: Any, a: Any, b: Any) -> Any:
        return _LANES(_LANES, _LANES), lambda _, builder, __, args: make(builder, *args)

    return intrinsic(typed)


load, save, spread = intrinsic(_load), intrinsic(_save), intrinsic(_spread)
plus = _pairwise(lambda builder, a, b: builder.fadd(a, b))
times = _pairwise(lambda builder, a, b: builder.fmul(a, b))
higher = _pairwise(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
