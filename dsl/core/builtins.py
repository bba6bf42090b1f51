"""The old home of faults and operations, until its last users have moved."""

from collections.abc import Callable

from dicelang.dsl.core import functions, operations
from dicelang.dsl.core.dice import Packing
from dicelang.dsl.core.faults import *  # noqa: F403
from dicelang.dsl.core.values import Expr, Operation, Type
from dicelang.dsl.source import Span

BY_NAME = {
    each.name: each
    for module in (operations, functions)
    for each in vars(module).values()
    if isinstance(each, Operation)
}
OPERATIONS: dict[str, Callable[..., int]] = {name: each.run for name, each in BY_NAME.items()}


def apply(pack: Packing, how: str, gives: Type, args: tuple[Expr, ...], span: Span | None) -> Expr:
    return operations.apply(pack, BY_NAME[how], gives, args, span)
