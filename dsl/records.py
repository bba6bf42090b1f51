"""Immutable dataclasses that are cheap to define.

`dataclass(frozen=True)` compiles several methods for each class. With some two hundred classes that
was a third of the time to start, so records share theirs. `fields`, `replace` and `match` work on
them as on any dataclass; a default must be a plain value.
"""

from dataclasses import MISSING, FrozenInstanceError, dataclass, field, fields
from typing import Any, NoReturn, TypeVar, dataclass_transform

_T = TypeVar("_T")


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
def record(kind: type[_T]) -> type[_T]:
    """Each instance is equal only to itself."""
    kind.__doc__ = kind.__doc__ or kind.__name__  # or `dataclass` makes one up, slowly
    own = fields(dataclass(init=False, repr=False, eq=False)(kind))  # type: ignore[arg-type]
    defaults = {each.name: each.default for each in own}
    positional = [each.name for each in own if not each.kw_only]
    needed = [each.name for each in own if each.default is MISSING]

    def __init__(self: Any, *given: object, **named: object) -> None:
        values = vars(self)
        values.update(defaults)
        values.update(zip(positional, given, strict=False), **named)
        is_short = len(given) < len(needed) and not all(n in named for n in needed[len(given) :])
        if is_short or len(given) > len(positional) or len(values) > len(defaults):
            raise TypeError(f"{kind.__name__} takes {', '.join(defaults)}")

    for name, method in {
        "__init__": __init__,
        "__setattr__": _refuse,
        "__delattr__": _refuse,
    }.items():
        setattr(kind, name, method)
    return kind


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def value_record(kind: type[_T]) -> type[_T]:
    """Instances of one class are equal if their fields are."""
    for name, method in {"__eq__": _equal, "__hash__": _hash, "__repr__": _shown}.items():
        setattr(kind, name, method)
    return record(kind)


def _refuse(self: object, name: str, *_: object) -> NoReturn:
    raise FrozenInstanceError(f"cannot change {name!r}")


def _values(self: Any) -> tuple[object, ...]:
    return tuple([getattr(self, name) for name in self.__dataclass_fields__])


def _equal(self: object, other: object) -> bool:
    return type(self) is type(other) and _values(self) == _values(other)


def _hash(self: object) -> int:
    return hash(_values(self))


def _shown(self: object) -> str:
    return f"{type(self).__name__}{_values(self)!r}"
