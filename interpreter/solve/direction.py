"""Which way the score counts, proved from the core.

Only the payoff says who has won. The mean score may stand in for it where every rule that names a
winner or puts a player out is shown to favour the same direction. The proof is the usual one for
monotone functions: each expression gets the set of ways in which it can move as my score rises.
"""

from dicelang.dsl.analysis.liveness import mark, reachable
from dicelang.dsl.core.instructions import Branch, Decide, Instruction, Set
from dicelang.dsl.core.ruleset import Ruleset
from dicelang.dsl.core.values import (
    FLOW,
    ME,
    MYSELF,
    NO,
    PLAYING,
    UNWON,
    WINNERS,
    YES,
    Choose,
    Const,
    Expr,
    Fold,
    Op,
    Read,
    Var,
    walk,
)

Trend = frozenset[int]  # for a set of players, rising means that I come into it
FLAT, RISES, FALLS, EITHER = Trend(), Trend({1}), Trend({-1}), Trend({1, -1})
# How an operation moves with each of its arguments.
_SIGNS = {
    **dict.fromkeys(("add", "higher", "lower", "union"), (1, 1)),
    **dict.fromkeys(("subtract", "without"), (1, -1)),
    **dict.fromkeys(("<", "<="), (-1, 1)),
    **dict.fromkeys(("bit", "only", "first"), (1,)),
    "not": (-1,),
}


def score_direction(rules: Ruleset) -> int:
    """1 if it is shown that more points win, -1 if fewer do, and otherwise 0.

    It is 0 too if players are ranked by more than their score, since the mean would ignore that.
    """
    if rules.standing.reads - {ME} != {rules.score} or rules.score in rules.payoff.reads:
        return 0
    trends, found = _Trends(rules), FLAT
    for at, step in enumerate(rules.code):
        if not isinstance(step, Set) or step.var not in (WINNERS, PLAYING, UNWON):
            continue
        chance = FLAT  # that the step is taken
        for condition, holds in _conditions(rules, at) + _ways_past(rules, at):
            chance |= _times(trends.of(condition, MYSELF), 1 if holds else -1)
        if step.var is UNWON or _names_only_me(rules, step):
            found |= chance if step.var is WINNERS else _times(chance, -1)
        else:
            found |= EITHER if chance else trends.of(step.value, MYSELF)
    return sum(found)


def best_score_sign(rules: Ruleset) -> int:
    """Whether the best score is the highest (1) or the lowest (-1), when the score is what was
    asked about. It is the highest unless the rules say otherwise."""
    return score_direction(rules) or sum(_Trends(rules).of(rules.standing, MYSELF)) or 1


def gains_last(rules: Ruleset) -> bool:
    """Whether no rule turns a higher score now into a lower one later, so that the gain of one
    turn may stand in for the final score."""
    trends = _Trends(rules)
    writes = (step for step in rules.code if isinstance(step, Set) and step.var is rules.score)
    return all(trends.of(step.value, step.who or MYSELF) != FALLS for step in writes)


def _times(trend: Trend, factor: int) -> Trend:
    return Trend(sign if factor > 0 else -sign for sign in trend if factor)


def _conditions(rules: Ruleset, at: int) -> list[tuple[Expr, bool]]:
    """The author's conditions that an instruction stands under, and whether each must hold."""
    tests = (step for step in rules.code[:at] if isinstance(step, Branch) and step.span)
    return [(test.index, _is_under_yes(test, at)) for test in tests if test.until > at]


def _ways_past(rules: Ruleset, at: int) -> list[tuple[Expr, bool]]:
    """As `_conditions`, for those that can keep play from getting so far: an action's guards, and
    an `if` that leaves early."""
    if all(isinstance(step, Set) for step in rules.code[at : mark(rules, "over")]):
        return []  # every game that ends gets here
    found = []
    for action in rules.actions:
        if at in reachable(rules, action.entry, (), Decide):
            found += [(guard.holds, True) for guard in action.guards]
    for jump, step in enumerate(rules.code[:at]):
        if isinstance(step, Branch) and step.span and not step.targets[1:] and step.until > at:
            for start, test in enumerate(rules.code[:jump]):
                closed = isinstance(test, Branch) and test.span and jump < test.until <= at
                if closed and at in reachable(rules, start, (), Decide):
                    found.append((test.inputs[0], not _is_under_yes(test, jump)))
    return found


def _is_under_yes(test: Instruction, at: int) -> bool:
    """Whether an instruction within a branch is in the part where its condition holds."""
    assert isinstance(test, Branch)
    return not test.targets[-1] < test.targets[0] <= at


def _names_only_me(rules: Ruleset, step: Set) -> bool:
    """Whether it is `me wins` or `eliminate me`, perhaps by way of a scratch variable."""
    kept = {var for var in step.value.reads if var.scope == "scratch"}
    values = [each.value for each in rules.code if isinstance(each, Set) and each.var in kept]
    parts = list(walk(step.value, *values))
    plain = all(part.name in ("bit", "only", "without") for part in parts if isinstance(part, Op))
    return plain and {part.var for part in parts if isinstance(part, Read)} - kept <= {ME, step.var}


class _Trends:
    def __init__(self, rules: Ruleset) -> None:
        self.score = rules.score
        self.derived = self._derived(rules)

    def _derived(self, rules: Ruleset) -> set[Var]:
        """The score, and each of the author's variables that it can have a bearing on."""
        sources: dict[Var, set[Var]] = {}
        for at, step in enumerate(rules.code):
            if isinstance(step, Set) and step.var not in FLOW:
                values = [*step.inputs, *(condition for condition, _ in _conditions(rules, at))]
                sources.setdefault(step.var, set()).update(*(value.reads for value in values))
        found = {rules.score}
        while more := {var for var in sources if sources[var] & found} - found:
            found |= more
        return found

    def of(self, value: Expr, me: Expr) -> Trend:
        """How the value can move as the score of `me` rises."""
        if value.reads.isdisjoint(self.derived):
            return FLAT
        match value:
            case Read(var=self.score, who=who) if who is me:
                return RISES
            case Fold(how="top"):
                return self.of(value.over, me) | self.of(value.body, value.member)
            case Choose():
                return self._choice(value, me)
            case Op(name="multiply" | "divide", args=(part, Const(value=factor))):
                return _times(self.of(part, me), factor)
            case Op(name="multiply", args=(Const(value=factor), part)):
                return _times(self.of(part, me), factor)
            case Op(name=name, args=args) if name in _SIGNS:
                pairs = zip(args, _SIGNS[name], strict=True)
                return FLAT.union(*(_times(self.of(arg, me), sign) for arg, sign in pairs))
        return EITHER

    def _choice(self, value: Choose, me: Expr) -> Trend:
        cases = FLAT.union(*(self.of(case, me) for case in value.cases))
        index = self.of(value.index, me)
        is_and_or = value.cases[0] is NO or value.cases[-1] is YES
        return cases | index if is_and_or or not index else EITHER
