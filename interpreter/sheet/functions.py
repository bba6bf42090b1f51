"""Functions in words: `count(hand, 6)` is the number of 6s among the dice."""

from dicelang.dsl.core.functions import FUNCTIONS
from dicelang.dsl.core.values import Type, members
from dicelang.dsl.diagnostics import listed
from dicelang.dsl.syntax import tree
from dicelang.interpreter.engine.spelling import spaced
from dicelang.interpreter.sheet.english import Phrase, Precedence, in_words, quoted
from dicelang.interpreter.sheet.nodes import YOU, Ranked, bare, key_of
from dicelang.interpreter.sheet.sums import Sums

# Each has its values as {0} and {1}, and is found by its name and its number of values.
_TEMPLATES = {(form.name, len(form.takes)): form.english for form in FUNCTIONS}
_TEMPLATES |= {("next", 1): "the player after {0}", ("previous", 1): "the player before {0}"}
_BY_THEIR_DICE = ("size", "count", "showing", "kickers", "top", "bottom")  # These have finer words.
_OF_STACKS = {"top": "top of", "size": "height of", "highest": "highest one in"}
_KICKERS = (
    " compares hands of the same shape as poker does: first by the face of the largest group of"
    " like dice, then by the next group, and so on, taking higher faces first"
)


class Functions(Sums):
    def call(self, node: tree.Call | tree.Over, owner: tree.Value) -> Phrase:
        if isinstance(node, tree.Over):
            return self._over(node)
        key, given = self.things.function(node), node.arguments
        if not key:
            return self._own(node)
        if key in ("pay", "rank"):
            return self._of_hand(key, given[0])
        if self.things.is_stack(key_of(given[0])) and key in _OF_STACKS:
            return Phrase(f"the {_OF_STACKS[key]} {self.noun(given[0])}")
        if key == "first" and isinstance(ranked := bare(given[0]), Ranked):
            precedence = Precedence.COMMAS if ranked.order[1:] else Precedence.OPEN
            return Phrase(f"the first player with {self.order(ranked.order)}", precedence)
        if (
            key == "total"
            and self.things.type(given[0]) is Type.DICE
            and not self.is_many(given[0])
        ):
            return Phrase(f"the number on {self.noun(given[0])}")
        if key == "reveal":
            inner = self.phrase(given[0], Precedence.OPEN)
            return Phrase(f"{inner} (which everyone is told)", Precedence.COMMAS)
        if key == "common" and (boxes := self.things.constant(node)) and boxes.type is Type.BOXES:
            names = (self.things.speller.phrase(Type.BOX, each) for each in members(boxes.value))
            return Phrase(f"the boxes {listed(names, 'and')}", Precedence.OPEN)
        if key not in _BY_THEIR_DICE and (template := _TEMPLATES.get((key, len(given)))):
            most = Precedence.TIGHT if key == "power" else Precedence.OPEN
            # Arithmetic beside `and` could be read as going on from the whole phrase.
            sums = [len(given) > 1 and isinstance(bare(each), tree.Arithmetic) for each in given]
            pairs = zip(given, sums, strict=True)
            parts = [
                self.phrase(each, Precedence.TIGHT if is_sum else most) for each, is_sum in pairs
            ]
            whole = Precedence.OPEN if parts[1:] else parts[0].precedence
            return Phrase(template.format(*parts), whole)
        if key in ("open", "written", "worth"):
            return Phrase(self._of_boxes(key, given[0], owner))
        if key == "best":
            return Phrase(
                f"the most that can be scored from {self.noun(given[1])}{self.by(given[0])}"
            )
        inner = self.phrase(given[0], Precedence.OPEN)
        return Phrase(self._of_dice(key, inner.text, *given), inner.precedence)

    def by(self, combos: tree.Value) -> str:
        """Which table of combos is meant, if there are several."""
        several = len(self.things.rules.combos) > 1 and isinstance(combos, tree.Name)
        return f" by the {quoted(combos.wording)} table" * several

    def _of_hand(self, key: str, hand: tree.Value) -> Phrase:
        words = self.phrase(hand, Precedence.COMMAS)
        return Phrase(f"the {key} of {words}", words.precedence)

    def _own(self, node: tree.Call) -> Phrase:
        if self.things.is_hand(node):
            dice = self.phrase(node.arguments[0], Precedence.COMMAS)
            return Phrase(f"the {self.hand(node.name.key)} made by {dice}", dice.precedence)
        if isinstance(self.things.lines[node.name.key], tree.Combos):
            dice = self.phrase(node.arguments[0], Precedence.OPEN)
            return Phrase(f"the points for {dice}{self.by(node.name)}", dice.precedence)
        return Phrase(f"the {spaced(node.name.text)} for {self.tight_noun(node.arguments[0])}")

    def _of_dice(self, key: str, dice: str, whole: tree.Value, *rest: tree.Value) -> str:
        counted = dice.removeprefix("all of ").removeprefix("all ").removeprefix("the ")
        if key == "size" and self.things.holds_cards(whole):
            return f"the number of cards in {dice}"
        if key == "size" and " list" in dice:
            return f"the number of entries on {dice}"
        if key == "size":
            return f"the number of {counted}"
        if key == "count":
            return f"the number of {counted} that {self.that_show(rest[0])}"
        if key == "showing":
            return f"all of {dice} that {self.that_show(rest[0])}"
        if key == "kickers":
            return f"the {self.terms.name('poker order', _KICKERS)} of {dice}"
        which = {"top": "highest", "bottom": "lowest"}[key]
        if isinstance(rest[0], tree.Number):
            return f"the {which} {in_words(rest[0].value)} of {dice}"
        return f"as many of the {which} of {dice} as {self.noun(rest[0])}"

    def _of_boxes(self, key: str, boxes: tree.Value, owner: tree.Value) -> str:
        words = "the boxes" if self.is_every_box(boxes) else self.noun(boxes)
        if key == "worth":
            return f"what {words} would score{f' for {self.noun(owner)}' * (owner is not YOU)} now"
        if key == "written":
            return f"the total that {self.subject(owner, 'has', 'have')} written in {words}"
        repeats = any(box.entries for box in self.things.rules.boxes)
        if words.startswith("the ") and words.endswith("boxes") and len(words.split()) < 4:
            which = words.removeprefix("the ")
            return self.whose(owner, f"{which} with room left" if repeats else f"unfilled {which}")
        return (
            f"those of {words} that {self.subject(owner, 'has', 'have')} not filled"
            + " up" * repeats
        )

    def is_every_box(self, node: tree.Value) -> bool:
        value, count = self.things.constant(bare(node)), len(self.things.rules.boxes)
        return value is not None and value.type is Type.BOXES and value.value.bit_count() == count

    def _over(self, node: tree.Over) -> Phrase:
        how, noun, body = node.name.key, self.member(node.member), bare(node.body)
        if how == "count":
            those = self.those(node.among, noun)
            return Phrase(
                f"the number of {those} for which {self.tight(node.body)}", Precedence.COMMAS
            )
        if body is node.member:
            among = self.phrase(node.among, Precedence.COMMAS)
            return Phrase(f"the {how} of {among}", among.precedence)
        mine = isinstance(body, tree.Owned) and body.owner is node.member
        simple = not isinstance(bare(node.among), tree.Filter)
        if mine and simple and self.things.is_plain_variable(key_of(body)):
            return Phrase(f"the {how} of {self.variable(key_of(body), node.among)}")
        start, value = (
            f"the {how}, over {self.each(node.among, noun)}, of",
            self.phrase(node.body, Precedence.COMMAS),
        )
        if value.precedence is Precedence.COMMAS:
            return Phrase(f"{start} this: {value}", Precedence.SEMICOLONS)
        return Phrase(f"{start} {value}", Precedence.COMMAS)
