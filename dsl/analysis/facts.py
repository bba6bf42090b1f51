"""How a named fact is declared, and how it says that it could not be proved."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Concatenate, Literal, ParamSpec, TypeVar, cast

from dicelang.dsl.core.ruleset import Ruleset
from dicelang.dsl.source import Span

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Unknown:
    """The answer of a fact that could not be proved, which does not mean that it is untrue.

    `reason` is a clause that an author can read, and `span` is the rule that stood in the way.
    An Unknown is false in a condition, so `if some_fact(rules):` acts only on a proof.
    """

    reason: str
    span: Span | None = None

    def __bool__(self) -> Literal[False]:
        return False


def fact(
    work_out: Callable[Concatenate[Ruleset, Arguments], Answer],
) -> Callable[Concatenate[Ruleset, Arguments], Answer]:
    """Keep a function's answers on the ruleset, so that they live exactly as long as it does.

    The function's other arguments must be hashable. All callers share one answer, so none may
    change it. An exception is not kept, and a ruleset made by `dataclasses.replace` starts afresh.
    """

    @wraps(work_out)
    def recall(rules: Ruleset, /, *args: Arguments.args, **named: Arguments.kwargs) -> Answer:
        # A frozen dataclass is given a cache in this way by `functools.cached_property` too.
        answers = vars(rules).setdefault("_facts", {})
        key = (work_out, args, *named.items())
        if key not in answers:
            answers[key] = work_out(rules, *args, **named)
        return cast(Answer, answers[key])

    return recall
