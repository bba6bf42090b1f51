"""Statements in words: a block becomes steps, in the order in which they are carried out."""

from collections.abc import Iterator, Sequence

from dicelang.dsl.compile.types import NUMERIC
from dicelang.dsl.core.values import Type
from dicelang.dsl.diagnostics import listed
from dicelang.dsl.syntax import tree
from dicelang.interpreter.engine.spelling import spaced
from dicelang.interpreter.sheet.clauses import Words
from dicelang.interpreter.sheet.data import Section, Step
from dicelang.interpreter.sheet.english import Precedence, capital, in_words, quoted, sentence
from dicelang.interpreter.sheet.nodes import (
    YOU,
    Afterwards,
    Block,
    Branch,
    Called,
    End,
    Holder,
    Note,
    Told,
    always_ends,
    bare,
    is_truth,
    key_of,
    statements,
    uses_letters,
)
from dicelang.interpreter.sheet.values import Context, negation

_ONE_SENTENCE = 150  # the most letters that the lines under an `if` may have, to share its step
_WHOLE_TEAMS = {"your team": "your team wins", "your opponents": "your opponents win"}
_NEXT_MOVE = {
    "round start": "the first move",
    "turn end": "the first move of the next turn",
    "answer": "the next move of the player whose turn it is",
}


class StatementPhraser:
    """`during` is the event that the lines belong to, or `move`, or `answer` for an asked move."""

    def __init__(self, words: Words, during: str = "move") -> None:
        self.words, self.things, self.live = words, words.things, words.live
        self.during = during
        self._named_next = False

    def steps(self, block: Block) -> tuple[Step, ...]:
        steps: list[Step] = []
        before = None
        for line in _in_telling_order(block):
            own = self._steps(line)
            if own and may_stop(before) and isinstance(line, End):
                own[0] = Step(f"Otherwise, {_continued(own[0].text)}", own[0].steps)
            steps, before = steps + own, line if own else before
        return tuple(steps)

    def moves(self, names: Sequence[tree.Name]) -> str:
        """`“roll” or “bank”`, without those that can never be played."""
        return listed(quoted(name.text) for name in names if name.key in self.live.moves)

    def _steps(self, line: tree.Statement) -> list[Step]:
        words = self.words
        match line:
            case Told():
                return [Step(sentence(line.sentence))] if line.sentence else []
            case Branch():
                return self._branch(line, "if")
            case Called():
                return self._routine(line)
            case Afterwards():
                return self._under("before play goes on, even if the turn has ended", line.body)
            case tree.While(condition=tree.Truth()):
                return self._under("repeat this again and again", line.body, apart=True)
            case tree.While():
                opening = f"repeat this for as long as {words.clause(line.condition)}"
                return self._under(opening, line.body, apart=True)
            case tree.ForEach():
                each = words.each(line.among, words.member(line.member))
                order = (
                    f", taking first the one with {words.order(line.order)}" if line.order else ""
                )
                return self._under(f"for {each}{order}", line.body, apart=bool(order))
            case tree.Then() if self.during in ("game start", "round end", "game end"):
                return []  # each round begins with every move on offer
        return [Step(sentence(self._order(line)))]

    def _routine(self, line: Called) -> list[Step]:
        """A routine that is used more than once has a section, unless it is one short step."""
        words, routine = self.words, self.things.doings[line.key]
        if not (words.routines_apart or self.live.is_used_often(line.key)):
            return list(self.steps(line.body))
        parameters, body = self.live.general(routine, line)
        steps = StatementPhraser(words, "answer" if self.during == "answer" else "move").steps(body)
        if len(steps) < 2 and not any(step.steps or ". " in step.text for step in steps):
            return list(self.steps(line.body))
        title = capital(spaced(routine.name.text))
        words.routines.setdefault(title, Section(title, steps=steps, numbered=True))
        pairs = zip(map(words.noun, line.given), parameters, strict=True)
        given = listed((f"{value} as {name.words}" for value, name in pairs), "and")
        return [Step(f"Follow {quoted(title)}{', with ' * bool(given)}{given}.")]

    def _as_told(self, block: Block) -> Iterator[tree.Statement]:
        """Yield its lines, with those of each routine that has no section in place of the call."""
        for line in block:
            if isinstance(line, Called) and not self.live.is_used_often(line.key):
                yield from self._as_told(line.body)
            elif not isinstance(line, Called):
                yield line

    def _under(self, opening: str, body: Block, apart: bool = False) -> list[Step]:
        """The body in the same sentence if it is short, and otherwise as steps of its own."""
        inner = self.steps(body)
        if not inner:
            return []
        orders = [_continued(step.text).removesuffix(".") for step in inner]
        plain = not any(isinstance(line, Branch | Holder) for line in self._as_told(body))
        short = sum(map(len, orders)) <= _ONE_SENTENCE and len(orders) < 3
        flat = not any(step.steps or ";" in step.text or ". " in step.text for step in inner)
        commas = ";" in opening or (len(orders) > 1 and any(", " in each for each in orders))
        if apart or commas or not (plain and short and flat):
            return [Step(f"{capital(opening)}:", inner)]
        link = ", then " if ", " in opening.partition("if ")[2] else ", "
        return [Step(sentence(opening + link + ", and then ".join(orders)))]

    def _branch(self, line: Branch, opening: str) -> list[Step]:
        silent = line.sentence == "" or not (line.sentence or _says_something(line.body))
        if silent:
            if not _says_something(line.otherwise):
                return []
            turned = Branch(line.span, negation(line.condition), line.otherwise, (), None)
            return self._branch(turned, opening)
        named_before = self._named_next
        if line.sentence:
            steps = [Step(sentence(line.sentence))]
        else:
            which = " with the highest faces that fit" * uses_letters(line.condition, line.body)
            steps = self._under(f"{opening} {self.words.clause(line.condition)}{which}", line.body)
        named_here, self._named_next = self._named_next, named_before
        match line.otherwise:
            case (Branch() as further,):
                rest = self._branch(further, "otherwise, if")
            case (Told(sentence=own),) if own.lower().startswith(("otherwise", "if not")):
                rest = [Step(sentence(own))]
            case _:
                rest = self._under("otherwise", line.otherwise)
        self._named_next |= named_here
        if rest and steps and not steps[0].steps:
            return [Step(f"{steps[0].text} {rest[0].text}", rest[0].steps), *rest[1:]]
        return steps + rest

    def _order(self, line: tree.Statement) -> str:
        """One statement that has no others under it."""
        words, noun, phrase = self.words, self.words.noun, self.words.phrase
        match line:
            case tree.Set():
                return self._set(line.place, line.value)
            case tree.Add(value=tree.Negative(value=value)):
                return self._with(value, "subtract {} from", line.place)
            case tree.Add():
                return self._with(line.value, "add {} to", line.place)
            case tree.Subtract():
                return self._with(line.value, "subtract {} from", line.place)
            case tree.Remove() if self.things.holds_cards(line.place):
                return f"take {noun(line.value)} from {noun(line.place)}"
            case tree.Remove() if self.things.type(line.place) is Type.DICE:
                return f"set aside {self._part(line.value, line.place)}"
            case tree.Remove():
                return self._with(line.value, "remove {} from", line.place)
            case tree.Move():
                target = noun(line.target).removeprefix("the dice in ")
                target = "the hand" if target == "hand" else target
                return f"move {self._part(line.dice, line.source)} to {target}"
            case tree.Put():
                return f"put {noun(line.value)} on top of {noun(line.place)}"
            case tree.TakeTop():
                return f"take the top off {noun(line.place)}"
            case tree.Draw():
                return self._draw(line)
            case tree.Reset():
                return self._reset(line.place)
            case tree.Throw():
                return self._throw(line)
            case Note() if line.said.type is Type.PLAYER:
                return f"{line.said.words} is {phrase(line.value)}"
            case Note():
                return f"work out {line.said.words}: {phrase(line.value)}"
            case tree.Show() if line.audience is YOU:
                return f"look at {noun(line.place)} in secret"
            case tree.Show() if self.things.is_built_in(line.audience, "everyone"):
                return f"show {noun(line.place)} to everyone"
            case tree.Show():
                return f"show {noun(line.place)} to {noun(line.audience)}"
            case tree.Fill() if line.points:
                written = self._with(line.points, "write {} in", line.box)
                return f"{written}, and add that to {words.variable('score')}"
            case tree.Fill():
                box, score = noun(line.box), words.variable("score")
                return f"fill {box} with what it is worth, even 0, and add that to {score}"
            case tree.Eliminate():
                return f"{words.subject(line.who, 'is', 'are')} out of the game"
            case tree.Ask():
                return self._ask(line)
            case tree.Reverse():
                return "the order of play is reversed"
            case tree.SwapSeats():
                return f"change seats with {noun(line.who)}"
            case tree.SortSeats():
                return (
                    "all take new seats in order of play, first the player with"
                    f" {words.order(line.order)}, and so on; players who tie keep their order"
                )
            case tree.Then():
                instead, self._named_next = " instead" * self._named_next, True
                whose = _NEXT_MOVE.get(self.during, "your next move")
                return f"{whose} must{instead} be {self.moves(line.actions) or 'none at all'}"
        assert isinstance(line, End)
        return self._end(line)

    def _with(self, value: tree.Value, verb: str, place: tree.Value) -> str:
        """`add {} to` a place. A long value goes last, where its end is plain to see."""
        words, target = self.words.phrase(value), self.words.noun(place)
        if words.precedence < Precedence.COMMAS:
            return f"{verb.format(words)} {target}"
        return f"{verb.format('this')} {target}: {words}"

    def _set(self, place: tree.Value, value: tree.Value) -> str:
        words, kind = self.words, self.things.type(place)
        if kind is Type.TRUTH:
            marker = words.marker(place)
            if isinstance(value, tree.Truth):
                return f"turn {marker} {'on' if is_truth(value, True) else 'off'}"
            return (
                f"turn {marker} on if {words.tight(value, True, Precedence.COMMAS)}, and off if not"
            )
        if kind is Type.PLAYER and value is YOU:
            return f"you become {words.noun(place)}"
        if kind is Type.DICE:
            if words.noun(value) == "no dice":
                return f"clear away {words.noun(place)}"
            if key_of(place) == words.only_dice and not isinstance(place, tree.Owned):
                return f"play with {words.phrase(value)}"
            return f"replace {words.noun(place)} with {words.phrase(value)}"
        target, new = words.noun(place), words.phrase(value).text
        return f"double {target}" if new == f"twice {target}" else f"set {target} to {new}"

    def _reset(self, place: tree.Value) -> str:
        line = self.things.lines.get(key_of(place))
        if not isinstance(line, tree.Variable):
            return f"set {self.words.noun(place)} back to 0"
        start = self.live.rewrite(line.start, Context()) if not line.indexes else None
        if start is None or (
            self.things.type(start) not in NUMERIC and not self.things.constant(start)
        ):
            return f"put {self.words.marker(place)} back as at the start"
        if self.things.type(place) is Type.DICE:
            return f"start again with {self.words.holding(place, start)}"
        return self._set(place, start)

    def _part(self, dice: tree.Value, source: tree.Value) -> str:
        """Some dice, and where they are from unless that is said already."""
        part, whole = self.words.noun(dice), self.words.noun(source)
        return part if whole in part else f"{part} from {whole}"

    def _into(self, place: tree.Value) -> str:
        words = self.words.noun(place)
        return (
            words.removeprefix("the dice ") if words.startswith("the dice in ") else f"with {words}"
        )

    def _draw(self, line: tree.Draw) -> str:
        bag, into = self.words.noun(line.bag).removeprefix("the dice in "), self._into(line.target)
        one, many = "die", "dice"
        if self.things.holds_cards(line.bag):
            one, many, into = "card", "cards", f"in {self.words.noun(line.target)}"
        if isinstance(line.count, tree.Number) and line.count.value == 1:
            return f"draw one {one} at random from {bag}, if any is left, and put it {into}"
        if isinstance(line.count, tree.Number):
            drawn = f"{in_words(line.count.value)} {many} at random from {bag}"
            return f"draw {drawn}, or all that are left if fewer, and put them {into}"
        count = self.words.phrase(line.count, Precedence.COMMAS)
        return (
            f"draw {many} at random from {bag} and put them {into}: as many as"
            f" {count}, or all that are left if that is fewer"
        )

    def _throw(self, line: tree.Throw) -> str:
        dice = line.dice.dice if isinstance(line.dice, tree.Again) else line.dice
        words = f"throw {self._part(dice, line.source) if line.source else self.words.noun(dice)}"
        if isinstance(line.dice, tree.Again):
            face = self.words.noun(line.dice.face)
            words += f"; for each that comes up {face}, add and throw one more like it, and so on"
        return words

    def _ask(self, line: tree.Ask) -> str:
        words, moves = self.words, self.moves(line.actions) or "nothing"
        if self.things.type(line.who) is Type.PLAYER:
            return f"{words.subject(line.who, 'plays', 'play')} {moves}, if able"
        each = words.each(line.who, "player")
        if line.at_once:
            return (
                f"{each} secretly chooses {moves}, if able. When all have chosen, the choices are"
                " made known and carried out in seating order"
            )
        return f"in order of play, {each} plays {moves}, if able"

    def winners(self, who: tree.Value) -> str:
        if self.things.is_built_in(bare(who), "nobody"):
            return "nobody wins"
        if whole_teams := _WHOLE_TEAMS.get(self.words.noun(who)):
            return whole_teams
        team = f" with {'your' if who is YOU else 'their'} team"
        return self.words.subject(who, "wins", "win") + team * bool(self.things.rules.seating.teams)

    def _end(self, line: End) -> str:
        words, who = self.words, line.who
        if isinstance(line, tree.EndGame) and self.during == "game end":
            return "these steps stop here" + (f" and {self.winners(who)}" if who else "")
        if isinstance(line, tree.EndGame):
            return "the game ends at once" + (f" and {self.winners(who)}" if who else "")
        period = "round" if isinstance(line, tree.EndRound) else "turn"
        parts = [
            "your turn ends"
            if period == "turn" and self.during != "answer"
            else f"the {period} ends"
        ]
        if self.during == f"{period} end":
            parts = (
                []
                if who and line is self.live.events[self.during][-1]
                else ["these steps stop here"]
            )
        if who and period == "round":
            parts.append(f"{words.subject(who, 'starts', 'start')} the next round")
        elif who:
            parts.append(f"{words.subject(who, 'goes', 'go')} next")
        text = " and ".join(parts)
        if who and words.puts_out and self.things.function(who) not in ("next", "previous"):
            text += f"; if {'you' if who is YOU else 'they'} are out, the next player does"
        if isinstance(line, tree.EndTurn) and line.actions:
            text += f"; the next turn must begin with {self.moves(line.actions)}"
        return text


def may_stop(line: tree.Statement | None) -> bool:
    """Whether it is a lone `if` that ends play, so that what follows is the other case."""
    if not isinstance(line, Branch) or line.otherwise or line.sentence is not None:
        return False
    return bool(line.body) and always_ends(line.body)


def _continued(text: str) -> str:
    return text[:1].lower() + text[1:]


def _in_telling_order(block: Block) -> Block:
    """A `then` takes effect after the other lines, so it is told last if that is the same."""
    naming = [line for line in statements(block) if isinstance(line, tree.Then | tree.Ask)]
    if len(naming) == 1 and naming[0] in block and isinstance(naming[0], tree.Then):
        rest = tuple(line for line in block if line is not naming[0])
        return rest if isinstance(block[-1], End) else (*rest, naming[0])
    return block


def _says_something(block: Block) -> bool:
    return any(not isinstance(line, Told) or line.sentence for line in block)
