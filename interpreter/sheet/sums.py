"""Calculations in words: arithmetic on numbers, dice and sets, and values that go by cases."""

from collections.abc import Sequence

from dicelang.dsl.core.values import Type
from dicelang.dsl.diagnostics import listed
from dicelang.dsl.syntax import tree
from dicelang.interpreter.sheet.english import Phrase, Precedence, joined
from dicelang.interpreter.sheet.nodes import bare, is_number, uses_letters
from dicelang.interpreter.sheet.nouns import Nouns

_SIGNS = {"+": "plus", "-": "minus", "*": "times", "/": "divided by"}


class Sums(Nouns):
    def calculation(self, node: tree.Conditional | tree.Arithmetic) -> Phrase:
        if isinstance(node, tree.Conditional):
            return self._cases(node)
        if self.things.type(node) is not Type.NUMBER:
            return self._gathering(node)
        return self._sum(node) if node.steps[0][0] in "+-" else self._product(node)

    def _gathering(self, node: tree.Arithmetic) -> Phrase:
        """Arithmetic on dice or sets."""
        parts = [node.first, *(part for _, part in node.steps)]
        if node.steps[0][0] in "+-":
            links = ["together with" if sign == "+" else "except" for sign, _ in node.steps]
            words = [self.phrase(part, Precedence.OPEN) for part in parts]
            if "except" not in links and (showing := self._showing_any(parts)):
                return Phrase(showing, Precedence.OPEN)
            if links == ["except"] and words[0] == words[1]:
                return Phrase("none")
            if links == ["except"] and words[1].text.endswith(" list"):
                links = ["except those on"]
            if "except" not in links and all(self.things.constant(part) for part in parts):
                return Phrase(listed(map(str, words), "and"))
            return joined(words, links)
        die = next(part for part in parts if self.things.type(part) is Type.DICE)
        counts = [part for part in parts if part is not die]
        one = die.count == 1 if isinstance(die, tree.Dice) else self.things.constant(die)
        if len(counts) == 1 and one and isinstance(die, tree.Dice | tree.Name):
            if isinstance(counts[0], tree.Number):
                return Phrase(self.dice(counts[0].value, die))
            return Phrase(
                f"as many {self.dice(None, die)} as {self.noun(counts[0])}", Precedence.OPEN
            )
        return joined(
            [self.phrase(part, Precedence.OPEN) for part in parts], ["times"] * len(node.steps)
        )

    def _showing_any(self, parts: Sequence[tree.Value]) -> str:
        """`showing(hand, 2) + showing(hand, 5)`, where the faces are different numbers."""
        calls = [
            p for p in parts if isinstance(p, tree.Call) and self.things.function(p) == "showing"
        ]
        faces = {face.value for c in calls if isinstance(face := c.arguments[1], tree.Number)}
        dice = {self.noun(call.arguments[0]) for call in calls}
        if len(faces) < len(parts) or len(dice) > 1:
            return ""
        return f"all of {dice.pop()} that show {listed(map(str, sorted(faces)))}"

    def _sum(self, node: tree.Arithmetic) -> Phrase:
        parts = [node.first, *(part for _, part in node.steps)]
        words = [self.phrase(part, Precedence.COMMAS) for part in parts]
        return joined(words, [_SIGNS[sign] for sign, _ in node.steps])

    def _product(self, node: tree.Arithmetic) -> Phrase:
        first, steps = node.first, list(node.steps)
        if len(steps) == 1 and steps[0][0] == "*" and _is_sum(steps[0][1]) and not _is_sum(first):
            first, steps = steps[0][1], [("*", first)]
        counted = bare(steps[0][1])
        if len(steps) == 1 and steps[0][0] == "*" and self.things.function(counted) == "count":
            assert isinstance(counted, tree.Call)
            dice, face = self.noun(counted.arguments[0]), self.that_show(counted.arguments[1], True)
            return Phrase(
                f"{self.tight_noun(first)} for each of {dice} that {face}", Precedence.OPEN
            )
        if _is_sum(first) and len(steps) == 1:
            link = "multiplied by" if steps[0][0] == "*" else "divided by"
            link = (
                "all " * (self.phrase(first, Precedence.COMMAS).precedence > Precedence.TIGHT)
                + link
            )
            words = joined(
                [self.phrase(first, Precedence.COMMAS), self.phrase(steps[0][1], Precedence.OPEN)],
                [link],
            )
        elif is_number(first, 2) and len(steps) == 1 and steps[0][0] == "*":
            words = Phrase(f"twice {self.noun(steps[0][1])}", Precedence.OPEN)
        else:
            parts = [first, *(part for _, part in steps)]
            factors = [
                self.phrase(part, Precedence.TIGHT if _is_sum(part) else Precedence.OPEN)
                for part in parts
            ]
            factors[-1] = Phrase(factors[-1].text)
            words = joined(factors, [_SIGNS[sign] for sign, _ in steps])
        divisions = [sign for sign, _ in steps].count("/")
        rounding = " and rounded down" + " at each division" * (len(steps) > 1)
        return Phrase(words.text + rounding * bool(divisions), words.precedence)

    def _cases(self, node: tree.Conditional) -> Phrase:
        cases, loosest = [], Precedence.TIGHT
        rest: tree.Value | None = node
        while isinstance(rest, tree.Conditional):
            value, when = (
                self.phrase(rest.value, Precedence.COMMAS),
                self.tight(rest.condition, True, Precedence.COMMAS),
            )
            best = " with the faces that make this highest" * uses_letters(
                rest.condition, [rest.value]
            )
            cases.append(f"{value}{',' * (value.precedence > Precedence.OPEN)} if {when}{best}")
            rest, loosest = rest.otherwise, max(loosest, value.precedence, when.precedence)
        assert rest
        last = self.phrase(rest, Precedence.COMMAS)
        if len(cases) == 1 and max(loosest, last.precedence) < Precedence.COMMAS:
            return Phrase(f"{cases[0]}, otherwise {last}", Precedence.COMMAS)
        return Phrase("; otherwise ".join([*cases, last.text]), Precedence.SEMICOLONS)


def _is_sum(node: tree.Value) -> bool:
    node = bare(node)
    return isinstance(node, tree.Arithmetic) and node.steps[0][0] in "+-"
