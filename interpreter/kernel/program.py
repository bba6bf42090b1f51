"""A ruleset's instructions as LLVM functions, each taking (shared slots, players' rows, context).

`run` stops wherever the plain machine does. `playout` is the same code with throws and moves drawn
at random. `start` begins the move at the top of the context's list, and `standing` and `payoff`
are ME's. `strategy` tries a line of an author's strategy on a move. `draw`, and the functions on a
single hand, are in `chance.py`.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from dicelang.dsl import limits
from dicelang.dsl.core.instructions import Branch, Decide, Draw, Mark, Set, Tell, Throw
from dicelang.dsl.core.ruleset import Action, Habit, Pick, Ruleset
from dicelang.dsl.core.values import OFFERED, PC, SEATS, SPENT, Read, Split, Type
from dicelang.dsl.source import Span
from dicelang.interpreter.engine.machine import ENDLESS, STUCK, TOO_MANY_MOVES
from dicelang.interpreter.kernel import callbacks, chance, counts, layout
from dicelang.interpreter.kernel.assembly import Faults, Function, NoKernel, Value
from dicelang.interpreter.kernel.expressions import Expressions
from dicelang.interpreter.kernel.hands import Encoding

_SUPPORT = """
declare i64 @llvm.ctpop.i64(i64)
declare i64 @llvm.cttz.i64(i64, i1)
declare i64 @llvm.ctlz.i64(i64, i1)
!0 = !{!"branch_weights", i32 1, i32 2000}
"""


class Program(NamedTuple):
    text: str
    faults: list[tuple[str, Span | None]]
    asked: callbacks.Asked


def tallies(rules: Ruleset) -> list[tuple[str, str]]:
    """What each word of a context's TALLY counts."""
    return [
        ("turns", ""),
        *(("action", action.name) for action in rules.actions),
        *((what, box.name) for box in rules.boxes for what in ("filled", "scored", "points")),
        *(("combo", name) for name in picked_combos(rules)),
    ]


def strategy_lines(rules: Ruleset) -> list[Habit]:
    return [line for strategy in rules.strategies for line in strategy.lines]


def picked_combos(rules: Ruleset) -> list[str]:
    splits = [action.points for action in rules.actions if isinstance(action.points, Split)]
    return list(dict.fromkeys(combo.name for split in splits for combo in split.combos))


def write(rules: Ruleset, hands: Encoding) -> Program:
    """Raises NoKernel."""
    if rules.wide_sets:
        raise NoKernel(f"it has more than {limits.MEMBER + 1} boxes or choices, or a higher face")
    faults: Faults = {}
    asked = callbacks.Asked(hands)
    texts = [_SUPPORT, callbacks.LOOK_UP, hands.support, *chance.hand_functions(hands)]
    for name in ("run", "playout", "start", "standing", "payoff", "strategy", "draw"):
        out = Function(name, faults)
        writer = _Writer(rules, out, Expressions(rules, out, asked), name == "playout")
        if name == "standing":
            out.line(f"ret i64 {writer.value(rules.standing)}")
        elif name == "payoff":
            out.line(f"ret i64 {writer.value(rules.payoff)}")
        elif name == "strategy":
            writer.strategy()
        elif name == "start":
            writer.start()
        elif name == "draw":
            chance.write_draw(writer.value)
        else:
            writer.write()
        texts.append(out.text())
    return Program("\n".join(texts), list(faults), asked)


class _Writer:
    """With `auto`, chance and moves are settled at random instead of being stopped for."""

    def __init__(self, rules: Ruleset, out: Function, value: Expressions, auto: bool) -> None:
        self.rules, self.out, self.value, self.auto = rules, out, value, auto
        self.tallies = {key: at for at, key in enumerate(tallies(rules))}
        self.moves = out.let(f"load ptr, ptr {self._word(layout.MOVES)}")
        self.tally = out.let(f"load ptr, ptr {self._word(layout.TALLY)}")
        self.spent = out.cell(out.load(self._slot(SPENT.index)))
        self.random = out.cell(out.load(self._word(layout.RANDOM)))
        self.steps = out.cell(out.load(self._word(layout.STEPS)))
        self.limit = out.load(self._word(layout.LIMIT))

    def _word(self, index: int) -> str:
        return self.out.address("%context", index)

    def _slot(self, index: int) -> str:
        return self.out.address("%shared", index)

    def _count(self, key: tuple[str, str], amount: Value = 1, offset: Value = 0) -> None:
        index = self.out.op("add", offset, self.tallies[key])
        self.out.add_to(self.out.address(self.tally, index), amount)

    def _stop(self, at: int, status: int) -> None:
        out = self.out
        out.store(self._slot(PC.index), at)
        out.store(self._slot(SPENT.index), out.load(self.spent))
        if self.auto:
            out.store(self._word(layout.RANDOM), out.load(self.random))
            out.store(self._word(layout.STEPS), out.load(self.steps))
        out.line(f"ret i64 {status}")
        out.place(out.label())

    def _below(self, bound: Value) -> Value:
        return chance.below(self.out, self.random, bound)

    def _step(self, at: int) -> None:
        out = self.out
        with out.unless(out.test("slt", out.load(self.steps), self.limit)):
            self._stop(at, layout.CUT_OFF)
        out.add_to(self.steps, 1)

    def start(self) -> None:
        """The move is copied to the list's first place by the caller."""
        self._take(self.moves, lambda action: self._stop(action.entry, 0))
        self.out.line("ret i64 0")

    def strategy(self) -> None:
        """Gives whether line LINE holds for the listed move WAY, and if it does sets MERIT."""
        out, value, lines = self.out, self.value, strategy_lines(self.rules)
        way = out.load(self._word(layout.WAY))
        move = out.address(self.moves, out.op("mul", way, layout.MOVE))
        labels, fails = [out.label() for _ in lines], out.label()
        out.switch(out.load(self._word(layout.LINE)), [*labels, fails])
        for label, line in zip(labels, lines, strict=True):
            out.place(label)
            picks = enumerate(self.rules.actions[line.action].picks, 1)
            value.picks = {pick.var: out.load(out.address(move, at)) for at, pick in picks}
            value.span = line.span
            out.leave_if(out.test("eq", value(line.condition)), fails)
            out.store(self._word(layout.MERIT), value(line.merit) if line.merit else 0)
            out.line("ret i64 1")
        out.place(fails)
        out.line("ret i64 0")

    def _take(self, move: str, then: Callable[[Action], None]) -> None:
        out, actions = self.out, self.rules.actions
        labels, done = [out.label() for _ in actions], out.label()
        out.switch(out.load(move), labels or [done])
        for label, action in zip(labels, actions, strict=True):
            out.place(label)
            for at, pick in enumerate(action.picks, 1):
                out.store(self._slot(pick.var.index), out.load(out.address(move, at)))
            then(action)
            out.jump(done)
        out.place(done)

    def write(self) -> None:
        out, rules, code = self.out, self.rules, self.rules.code
        stops = out.load(self._word(layout.STOP))
        entries = {action.entry: action for action in rules.actions}
        waits = Throw | Draw | Decide | Mark
        starts = {0, *entries, *(at for at, step in enumerate(code) if isinstance(step, waits))}
        starts |= {at + 1 for at, step in enumerate(code[:-1]) if isinstance(step, Mark)}
        out.switch(out.load(self._slot(PC.index)), {at: f"i{at}" for at in sorted(starts)})
        out.place(out.label())
        for at, step in enumerate(code):
            out.enter(f"i{at}")
            self.value.span = step.span
            if at in entries:
                self._used(entries[at])
            if isinstance(step, Throw):
                self._throw(at, step)
            elif isinstance(step, Draw):
                self._draw(at, step)
            out.add_to(self.spent, step.cost)
            if isinstance(step, Set):
                self._set(step)
            elif isinstance(step, Branch):
                self._branch(at, step)
            elif isinstance(step, Tell):
                self._tell(step)
            elif isinstance(step, Decide):
                self._decide(at, step)
            elif isinstance(step, Mark) and step.kind == "over":
                self._stop(at, layout.OVER)
            elif isinstance(step, Mark):
                with out.unless(out.test("eq", out.op("and", stops, layout.STOPS[step.kind]))):
                    self._stop(at, layout.MARK)
        out.line("unreachable")

    def _used(self, action: Action) -> None:
        self._count(("action", action.name))
        points = action.points
        if isinstance(points, Split) and not any(c.points.reads for c in points.combos):
            bits = self.value.split(points, "uses")
            for number, name in {c.number: c.name for c in points.combos if c.number < 62}.items():
                self._count(
                    ("combo", name), self.out.op("and", self.out.op("lshr", bits, number), 1)
                )

    def _tell(self, step: Tell) -> None:
        values = [self.value(arg) for arg in step.args]  # which may fault
        if step.kind == "turn":
            self._count(("turns", ""))
        elif step.kind == "fill":
            row, first = self.out.op("mul", values[0], 3), self.rules.boxes[0].name
            self._count(("filled", first), 1, row)
            self._count(("scored", first), self.out.truth("ne", values[1]), row)
            self._count(("points", first), values[1], row)

    def _set(self, step: Set) -> None:
        out, value = self.out, self.value(step.value)
        if step.who or not step.var.per_player:
            out.store(self.value.address(step.var, step.who, None), value)
            return
        with out.counting(0, out.load(self._slot(SEATS.index))) as seat:
            out.store(self.value.row(step.var, seat), value)

    def _branch(self, at: int, step: Branch) -> None:
        out, index = self.out, self.value(step.index)
        if min(step.targets) <= at:  # only plain jumps lead back
            out.fail_if(out.test("sgt", out.load(self.spent), limits.STEPS), ENDLESS, step.span)
        out.switch(index, [f"i{target}" for target in step.targets])
        out.place(out.label())

    # ---- Chance

    def _throw(self, at: int, step: Throw) -> None:
        out, hands = self.out, self.value.hands
        hand = self.value.hand(step.place)
        with out.unless(
            hands.is_empty(
                out, hands.only(out, hand, [hands.blanks[kind] for kind in hands.thrown])
            )
        ):
            if self.auto:
                self._step(at)
                thrown = chance.throw(out, hands, self.random, hand)
                out.store(self.value.place(step.place), hands.close(out, thrown))
            else:
                for kind in hands.thrown:
                    with out.unless(out.test("eq", hands.count(out, hand, hands.blanks[kind]))):
                        self._wait(at, step.place, kind)

    def _draw(self, at: int, step: Draw) -> None:
        out, value, hands = self.out, self.value, self.value.hands
        _, place, left = map(value, step.inputs)
        with out.unless(out.test("sle", left)):
            value.make_room(out.op("add", hands.size(out, hands.open(out, place)), left), step.span)
            if self.auto:
                self._step(at)
                with out.counting(0, left):
                    chance.draw_one(value, step, self._below(hands.size(out, value.hand(step.bag))))
            else:
                self._wait(at, step.bag, layout.FROM_BAG)

    def _wait(self, at: int, place: Read, kind: int) -> None:
        out = self.out
        row = out.op("mul", self.value(place.who), self.rules.player_slots) if place.who else 0
        out.store(self._word(layout.SLOT), out.op("add", row, self.rules.slot(place.var)))
        out.store(self._word(layout.KIND), kind)
        self._stop(at, layout.THROW)

    # ---- Moves

    def _decide(self, at: int, step: Decide) -> None:
        out, rules = self.out, self.rules
        count, offered = out.cell(), out.load(self._slot(OFFERED.index))
        ends: list[Value] = [0]
        for number, action in enumerate(rules.actions):
            if action.entry not in step.entries:
                continue
            done = out.label()
            out.leave_if(out.test("eq", out.op("and", offered, 1 << number)), done)
            for guard in action.guards[: action.gates]:
                out.leave_if(out.test("eq", self.value(guard.holds)), done)
            self._list(number, action, action.picks, count, out.cell())
            self.value.picks.clear()
            out.enter(done)
            ends.append(out.load(count))
        total, none = ends[-1], out.test("eq", ends[-1])
        if step.stuck is None:
            out.fail_if(none, STUCK, rules.actions[0].span)
        else:
            out.leave_if(none, f"i{step.stuck}")
        out.store(self.spent, 0)
        if not self.auto:
            for var in rules.variables:
                if var.scope == "scratch":
                    out.store(self._slot(var.index), 0)
            out.store(self._word(layout.COUNT), total)
            self._stop(at, layout.DECIDE)
            return
        self._step(at)
        chosen = out.cell(self._below(total))
        if any(action.picks for action in rules.actions):
            with out.unless(out.test("eq", out.load(self._word(layout.BY_ACTION)))):
                self._by_action(ends, chosen)
        move = out.address(self.moves, out.op("mul", out.load(chosen), layout.MOVE))

        def go(action: Action) -> None:
            out.jump(f"i{action.entry}")
            out.place(out.label())

        self._take(move, go)

    def _by_action(self, ends: Sequence[Value], chosen: str) -> None:
        out, seen = self.out, self.out.cell()
        for start, end in pairwise(ends):
            with out.unless(out.test("eq", start, end)):
                takes_over = out.test("eq", self._below(out.add_to(seen, 1)))
                own = out.op("add", start, self._below(out.op("sub", end, start)))
                out.store(chosen, out.select(takes_over, own, out.load(chosen)))

    def _list(
        self, number: int, action: Action, picks: Sequence[Pick], count: str, tried: str
    ) -> None:
        out, value = self.out, self.value
        if not picks:
            done = out.label()
            for guard in action.guards[action.gates :]:
                out.leave_if(out.test("eq", value(guard.holds)), done)
            move = out.address(self.moves, out.op("mul", out.load(count), layout.MOVE))
            for at, word in enumerate((number, *(value.picks[p.var] for p in action.picks))):
                out.store(out.address(move, at), word)
            out.add_to(count, 1)
            out.enter(done)
            return

        def visit(picked: Value) -> None:
            value.picks[picks[0].var] = picked
            too_many = out.test("sgt", out.add_to(tried, 1), action.candidates)
            out.fail_if(too_many, TOO_MANY_MOVES, action.span)
            self._list(number, action, picks[1:], count, tried)

        self._each(picks[0], visit)

    def _each(self, pick: Pick, visit: Callable[[Value], None]) -> None:
        out, among = self.out, [self.value(each) for each in pick.among]
        if pick.kind == "range":
            with out.counting(among[0], out.op("add", among[1], 1)) as picked:
                visit(picked)
        elif pick.kind == "member":
            with out.members(among[0]) as picked:
                visit(picked)
        elif pick.kind == "list":
            name = out.constants(among)
            with out.counting(0, len(among)) as index:
                visit(out.load(out.address(name, index)))
        elif pick.var.type is Type.DICE:
            hands = self.value.hands
            whole, last = hands.open(out, among[0]), out.cell(hands.each_of(()), hands.row_type)
            with out.loop() as done:
                part = out.load(last, hands.row_type)
                out.leave_if(hands.is_empty(out, hands.op(out, "sub", whole, part)), done)
                following = hands.next_part(out, whole, part)
                out.store(last, following, hands.row_type)
                visit(hands.close(out, following))
        else:
            last = out.cell()
            with out.loop() as done:
                out.leave_if(out.test("eq", among[0], out.load(last)), done)
                out.store(last, counts.next_part(out, among[0], out.load(last), 1))
                visit(out.load(last))
