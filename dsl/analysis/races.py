"""What a turn of a race depends on, proved from the core.

A turn is cut in two. Its *body* holds all the throws and decisions, and adds to the scores. Its
*ending* runs from the first later rule that looks at a score to the start of the next turn. Endings
are simply run, so they may do anything. The body is a function of the variables that it writes and
of its *setting*: the values that it reads but cannot have changed. Positions that agree on
those share one graph, whatever their scores and whoever is to play.
"""

from collections.abc import Iterable, Iterator, Sequence

from dicelang.dsl.analysis import liveness
from dicelang.dsl.analysis.graph import flow_graph
from dicelang.dsl.core.instructions import Decide, Draw, Instruction, Set, Tell, Throw
from dicelang.dsl.core.ruleset import Ruleset
from dicelang.dsl.core.values import ME, MYSELF, Const, Expr, Read, Type, Var, read


class RaceTurn:
    """The body and the endings of a turn for two players.

    `written` is all that the body can change, and `for_others` what it can change of the opponent.
    The rest is of use only if there is no `obstacle`.
    """

    def __init__(self, rules: Ruleset) -> None:
        self._rules, self.score, self._graph = rules, rules.score, flow_graph(rules)
        self.live = liveness.liveness(rules, {"over": rules.payoff.reads}, False)
        self.obstacle: str | None = None
        self.endings = self._find_endings()
        body = self._body_after(self._graph.marks("turn"))
        places = [place for at in body for place in _writes(rules.code[at])]
        self.written = {var for var, _ in places}
        if ME in self.written:
            self.obstacle = "others decide during a player's turn"
        self.written |= {var for var in rules.variables if var.scope == "scratch"}
        self.for_others = {var for var, who in places if var.per_player and who is not MYSELF}
        self.setting = list(dict.fromkeys(self._setting(body)))

    def _find_endings(self) -> list[int]:
        """Where a score is looked at with no throw or decision to come, or a finish is crossed."""
        code, graph = self._rules.code, self._graph
        marks = set(graph.marks("round", "turn", "rest", "over"))
        going_on = graph.leading_to(graph.waits, marks) - marks
        ends = (each for each in self._rules.thresholds if each.kind in ("last_round", "game_over"))
        finishes = {each.reached for each in ends}

        def begins_ending(at: int) -> bool:
            step = code[at]
            if isinstance(step, Set) and step.var in finishes:
                return True
            return at not in going_on and any(self.score in v.reads for v in self._inputs(at))

        return [at for at in graph.nodes if at not in marks and begins_ending(at)]

    def _inputs(self, at: int) -> Sequence[Expr]:
        """What an instruction depends on. To set a score is to add what it lacks."""
        step = self._rules.code[at]
        if isinstance(step, Decide):
            return [value for action in self._rules.actions for value in action.inputs]
        if not isinstance(step, Set):
            return () if isinstance(step, Tell) else step.inputs
        whose = () if step.who in (None, MYSELF) else step.inputs[1:]
        if step.var is not self.score:
            return (step.value, *whose) if step.var in self.live[at + 1] else ()
        if change := liveness.increment(step):
            return (change, *whose)
        return (step.value, Read(Type.NUMBER, self.score, step.who), *whose)

    def _body_after(self, starts: Iterable[int]) -> set[int]:
        """Return the instructions of the body that can follow these."""
        graph = self._graph
        ends = {*self.endings, *graph.marks("round", "turn", "rest", "over")}
        reached = graph.reachable((at + 1 for at in starts), ends)
        if not reached.isdisjoint(graph.marks("round", "turn")):
            self.obstacle = "a turn can begin before the last has ended"
        return reached - ends

    def _setting(self, body: set[int]) -> Iterator[Expr]:
        code = self._rules.code
        scored = self._body_after(at for at in body if self.score in dict(_writes(code[at])))
        if self.for_others:
            yield MYSELF
        for at in sorted(body):
            changed = self.written if at in scored else self.written - {self.score}
            for value in self._inputs(at):
                yield from self._steady_parts(value, changed)

    def _steady_parts(self, value: Expr, changed: set[Var]) -> Iterator[Expr]:
        """Values at the start of the turn that, with what the body writes, determine this one."""
        if not value.reads:
            return
        if isinstance(value, Read) and value.var.per_player and value.who is None:
            yield from self._both_seats(value.var)
        elif not value.free and value.reads.isdisjoint(changed):
            yield value
        elif isinstance(value, Read) and value.who is MYSELF:
            if value.var is self.score:
                yield value
        else:
            if isinstance(value, Read) and value.var.per_player:
                yield from self._both_seats(value.var)
            for part in value.parts:
                yield from self._steady_parts(part, changed)

    def _both_seats(self, var: Var) -> list[Expr]:
        return [MYSELF, *(read(var, Const(Type.PLAYER, seat)) for seat in range(2))]


def _writes(step: Instruction) -> list[tuple[Var, Expr | None]]:
    """Each variable that it may change, and whose."""
    match step:
        case Set():
            return [(step.var, step.who)]
        case Throw() | Draw():
            return [(place.var, place.who) for place in step.inputs if isinstance(place, Read)]
    return []
