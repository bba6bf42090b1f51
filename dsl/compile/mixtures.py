"""Keep the kinds of hidden dice secret wherever they would tell what a player picked or threw.

Everyone knows the kinds of the dice in a cup that is only ever handled whole. Once part of a
secret mixture is thrown or moved, the kinds in that part would tell which dice it was.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from dicelang.dsl.compile.program import Program
from dicelang.dsl.core import operations as ops
from dicelang.dsl.core.instructions import Draw, Instruction, Set
from dicelang.dsl.core.ruleset import Action
from dicelang.dsl.core.values import Const, Expr, Op, Read, Type, Var, read


def conceal_kinds(program: Program, code: Sequence[Instruction], actions: Sequence[Action]) -> None:
    """Note the kinds that each place can hold. If those of any secret dice can depend on a secret,
    hide the kinds of all of them."""
    picks = [pick for action in actions for pick in action.picks if pick.var.type is Type.DICE]
    flows = [*program.starts.items(), *((pick.var, pick.among[0]) for pick in picks)]
    flows += [(step.var, step.value) for step in code if isinstance(step, Set)]
    flows += [(step.place.var, step.bag) for step in code if isinstance(step, Draw)]
    flows = [(var, value) for var, value in flows if var.type is Type.DICE]
    kinds = _Kinds(program, flows, {p.var for a in actions for p in a.picks if p.lying_in})
    cards = {die.name for die in program.packing.kinds if die.deck}
    for var in dict.fromkeys(var for var, _ in flows):
        var.kinds = frozenset(kinds.of(read(var)))
        var.conceals = "kinds" if var.conceals == "faces" and var.kinds & cards else var.conceals
    secrets = [var for var in program.variables if var.seen and var.conceals == "faces"]
    chosen_from = [pick.among[0] for pick in picks]
    for part in (part for _, value in flows for part in _sources(value)):
        if isinstance(part, Op) and part.operation.selects:
            chosen_from.append(part.args[0])
        elif isinstance(part, Op) and part.operation is ops.DIE_SHOWING:
            chosen_from.append(part)
    if any(_may_be_secret(dice) and len(kinds.of(dice)) > 1 for dice in chosen_from):
        for var in secrets:
            var.conceals = "kinds"


def _may_be_secret(value: Expr) -> bool:
    return any(var.seen or var.scope == "scratch" for var in value.reads)


def _sources(dice: Expr) -> Iterator[Expr]:
    """Yield these dice, and all the dice that they are made of or taken from."""
    pending, met = [dice], set()
    while pending:
        if (part := pending.pop()) not in met and part.type is Type.DICE:
            met.add(part)
            yield part
            selects = isinstance(part, Op) and part.operation.selects
            pending += part.parts[:1] if selects else part.parts


class _Kinds:
    """The kinds of die that each variable can ever hold, if these values flow into them."""

    def __init__(
        self, program: Program, flows: Sequence[tuple[Var, Expr]], card_picks: set[Var]
    ) -> None:
        self._packing, self._card_picks = program.packing, card_picks
        self._held: dict[Var, set[str]] = defaultdict(set)
        grown = True
        while grown:
            grown = False
            for var, value in flows:
                if new := self.of(value) - self._held[var]:
                    self._held[var] |= new
                    grown = True

    def of(self, dice: Expr) -> set[str]:
        kinds: set[str] = set()
        for part in _sources(dice):
            if isinstance(part, Const):
                kinds.update(side.die.name for side in self._packing.each(part.value))
            elif isinstance(part, Read):
                kinds |= self._held[part.var]
            elif isinstance(part, Op) and part.operation is ops.DIE_SHOWING:
                kinds.update(self._made_from(part.args[0]))
        return kinds

    def _made_from(self, face: Expr) -> list[str]:
        """A pick of one card is a card. Any other face may be that of any kind."""
        is_card = isinstance(face, Read) and face.var in self._card_picks
        return [die.name for die in self._packing.kinds if die.deck or not is_card]
