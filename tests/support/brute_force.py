"""Best play in fractions, on the plain machine. It shares no code with the solvers.

A position is a whole state, scores and all. Where positions lead round to each other, a way of
playing that ends the game is improved, one strictly better move at a time, until none is left.
"""

from fractions import Fraction
from graphlib import TopologicalSorter

from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from dicelang.dsl.core.instructions import Mark, Set
from dicelang.dsl.core.values import ME, ROUND, SPENT, THROWS, Var
from dicelang.interpreter.engine.machine import machine_for


class TooHard(Exception):
    """There are too many positions, or the game may never end."""


class BruteForce:
    """`goal` is `score`, `turn`, `win`, or a box or a variable that the first turn is played for.

    `values[position]` has a figure for each seat, which that seat wants high; so points are
    multiplied by `sign`. A position is a state and, in a first turn, its player and their score.
    """

    def __init__(self, rules, seats, goal, sign=1, most=700):
        self.rules, self.seats, self.goal, self.sign = rules, seats, goal, sign
        self.machine = machine_for(rules)
        self._unread = [SPENT.index] + [v.index for v in (ROUND, THROWS) if not _is_read(rules, v)]
        self.moves, self.falls, self.values = {}, {}, {}
        self.start = self._run(self.machine.fresh(seats), None)
        self._explore(most)
        for group in self._groups():
            self._solve(group)

    def _run(self, state, opening):
        """On to the next decision, throw or end."""
        whole_game = self.goal in ("score", "win")
        choices = self.machine.run(
            state, None, () if whole_game else ["rest" if opening else "turn"]
        )
        step = self.machine.at(state)
        if isinstance(step, Mark) and step.kind == "turn":
            return self._run(state, (state[ME.index], self._score(state, state[ME.index])))
        for slot in self._unread:
            state[slot] = 0
        position = tuple(state), opening
        if choices:
            self.moves.setdefault(position, dict.fromkeys(choices))
        elif isinstance(step, Mark):
            self.values[position] = self._ending(state, opening)
        else:
            self.falls.setdefault(position, {})
        return position

    def _score(self, state, seat):
        return state[self.rules.slot(self.rules.score, seat)]

    def _ending(self, state, opening):
        if self.goal == "win":
            return tuple(self.machine.payoffs(state))
        if self.goal == "score":
            return (Fraction(self.sign * self._score(state, 0)),)
        hero, before = opening or (0, self._score(state, 0))
        if self.goal == "turn":
            gain = self.sign * (self._score(state, hero) - before)
        elif isinstance(self.goal, Var):
            gain = state[self.rules.slot(self.goal, hero)]
        else:
            gain = int(state[self.rules.slot(self.goal.written, hero)] > 0)
        return tuple(Fraction(gain if seat == hero else -gain) for seat in range(self.seats))

    def _explore(self, most):
        self.onward, pending = {}, [self.start]
        while pending:
            position = frozen, opening = pending.pop()
            if position in self.onward or position in self.values:
                continue
            if len(self.onward) > most:
                raise TooHard("too many positions")
            if position in self.moves:
                for choice in self.moves[position]:
                    self.machine.choose(state := list(frozen), choice)
                    self.moves[position][choice] = self._run(state, opening)
                self.onward[position] = list(self.moves[position].values())
            else:
                outcomes, falls = list(self.machine.outcomes(list(frozen))), self.falls[position]
                for dice, ways in outcomes:
                    self.machine.land(state := list(frozen), dice)
                    after = self._run(state, opening)
                    falls[after] = falls.get(after, 0) + Fraction(ways, sum(n for _, n in outcomes))
                self.onward[position] = list(falls)
            pending += self.onward[position]

    def _groups(self):
        """Positions that lead round to each other, after all that they lead to."""
        number = {position: at for at, position in enumerate(self.onward)}
        edges = [(number[a], number[b]) for a in number for b in self.onward[a] if b in number]
        if not edges:
            return [[position] for position in number]
        matrix = coo_array(([1] * len(edges), tuple(zip(*edges, strict=True))), (len(number),) * 2)
        labels, groups = connected_components(matrix, connection="strong")[1].tolist(), {}
        for position, label in zip(number, labels, strict=True):
            groups.setdefault(label, []).append(position)
        needs = {label: set() for label in groups}
        for a, b in edges:
            needs[labels[a]] |= {labels[b]} - {labels[a]}
        return [groups[label] for label in TopologicalSorter(needs).static_order()]

    def liking(self, position, after):
        """A player wants their own figure high, and then the others' low."""
        figures = self.values[after]
        return figures[position[0][ME.index]], -sum(figures)

    def _solve(self, group):
        if len(group) > 150:
            raise TooHard("too many positions")
        plan = self._way_out(group)
        for _ in range(200):
            self._follow(plan)
            better = {}
            for position in (each for each in group if each in self.moves):
                best = max(self.onward[position], key=lambda after: self.liking(position, after))
                if self.liking(position, best) > self.liking(position, *plan[position]):
                    better.setdefault(position[0][ME.index], {})[position] = {best: 1}
            if not better:
                return
            plan |= better[max(better)]
        raise TooHard("the players never agree")

    def _way_out(self, group):
        """For each position, the chance of each that follows, under some play that leaves."""
        plan = {}
        while len(plan) < len(group):
            before = len(plan)
            for position in (each for each in group if each not in plan):
                out = [
                    each for each in self.onward[position] if each in plan or each in self.values
                ]
                if out:
                    plan[position] = self.falls.get(position) or {out[0]: 1}
            if len(plan) == before:
                raise TooHard("it may never end")
        return plan

    def _follow(self, plan):
        """The values under a plan, by Gaussian elimination."""
        rows = {position: dict(row) for position, row in plan.items()}
        for position, row in rows.items():
            if stays := row.pop(position, 0):
                if stays == 1:
                    raise TooHard("it may never end")
                row.update({after: chance / (1 - stays) for after, chance in row.items()})
            for other in rows.values():
                if share := other.pop(position, 0):
                    for after, chance in row.items():
                        other[after] = other.get(after, 0) + share * chance
        for position, row in rows.items():
            self.values[position] = tuple(
                sum(chance * self.values[after][seat] for after, chance in row.items())
                for seat in range(self.seats)
            )


def _is_read(rules, var):
    """By anything but its own counting."""
    steps = [step for step in rules.code if not (isinstance(step, Set) and step.var is var)]
    return any(var in value.reads for each in (*steps, *rules.actions) for value in each.inputs)
