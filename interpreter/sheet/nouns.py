"""Things in words: variables, players, dice, sets and numbers. Conditions are in `clauses.py`.

A value that is too involved for punctuation stands in brackets, or by its name if it has one.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from dicelang.dsl.compile.types import SETS
from dicelang.dsl.core.values import MEMBER, Type, members
from dicelang.dsl.diagnostics import listed
from dicelang.dsl.syntax import tree
from dicelang.interpreter.engine.spelling import spaced
from dicelang.interpreter.sheet import shapes
from dicelang.interpreter.sheet.data import Section
from dicelang.interpreter.sheet.english import (
    Phrase,
    Precedence,
    a,
    in_words,
    is_plural,
    plural,
    quoted,
    sentence,
)
from dicelang.interpreter.sheet.nodes import (
    LAST,
    STARTER,
    THEY,
    YOU,
    Named,
    Ranked,
    Said,
    bare,
    is_large,
    key_of,
)
from dicelang.interpreter.sheet.specialised import SpecialisedRules
from dicelang.interpreter.sheet.terms import Terms

_LONGEST = 100  # a definition with more letters than this is not written out in a sentence
_CONTAINERS = {"cup", "bag", "pool", "tray", "bowl", "box", "pile", "supply", "reserve", "stock"}
_OF_CARDS = ("deck", "market", "hand", "row", "discard", "shop", "display", "table")
_BUILT_IN = {
    "nobody": "nobody",
    "everyone": "all the players",
    "active": "the active player",
    "present": "the players who are not sitting out",
    "winners": "the winners",
    "round": "the number of the round",
    "throws": "the number of throws made this turn",
    "empty": "none",
}


class Nouns(ABC):
    def __init__(self, live: SpecialisedRules) -> None:
        self.live, self.things = live, live.things
        self.terms = Terms()
        self.routines: dict[str, Section] = {}  # those that the steps so far have referred to
        self.routines_apart = False  # Even a routine that is used once gets a section.
        self.puts_out = live.has(tree.Eliminate)
        dice = (key for key, var in self.things.variables.items() if var.type is Type.DICE)
        places = [key for key in dice if self.things.declared[key].uses]
        places = [key for key in places if not live.rules.holds_cards(self.things.variables[key])]
        whole = len(places) == 1 and places[0] not in self.things.tables
        # Where all the game's dice always lie in one place, that place needs no name.
        self.only_dice = places[0] if whole and not self._loses_dice(places[0]) else None

    @abstractmethod
    def clause(self, node: tree.Value, holds: bool = True) -> Phrase:
        """A condition, or its opposite."""

    @abstractmethod
    def calculation(self, node: tree.Conditional | tree.Arithmetic) -> Phrase:
        """A value that is made of others."""

    @abstractmethod
    def call(self, node: tree.Call | tree.Over, owner: tree.Value) -> Phrase:
        """A function's value."""

    def authors_term(self, node: Named, link: str) -> str:
        """A sentence becomes a note. Words with no capital stand in the definition's place."""
        own, words = node.sentence or "", quoted(node.name)
        if own[:1].islower():
            words = own
        else:
            self.terms.notes[words] = sentence(own)
        about = [*node.given, *[node.owner] * (node.owner not in (YOU, THEY, STARTER, LAST))]
        return f"{words} {link} {listed(map(self.noun, about), 'and')}" if about else words

    def in_general(self, node: Named) -> tuple[tree.Value, str, str]:
        """A definition for any values; words for those; and words for the ones that it has here."""
        value = node.general() if node.general else node.value
        nouns = listed((a(each.words.removeprefix("that ")) for each in node.parameters), "and")
        about = [*node.given, *[node.owner] * (node.owner not in (YOU, THEY, STARTER, LAST))]
        given = listed(map(self.tight_noun, about), "and")
        return value, f" for {nouns}" * bool(nouns), f" for {given}" * bool(given)

    def noun(self, node: tree.Value) -> str:
        """A value in words that need no punctuation around them."""
        return self.phrase(node, Precedence.OPEN).text

    def tight(
        self, node: tree.Value, holds: bool = True, loosest: Precedence = Precedence.OPEN
    ) -> Phrase:
        """A condition that can stand inside another."""
        words = self.clause(node, holds)
        if words.precedence <= loosest:
            return words
        return Phrase(f"({words})")

    def tight_noun(self, node: tree.Value) -> str:
        """For the end of a phrase, which arithmetic after it must not seem to be part of."""
        return self.phrase(node, Precedence.TIGHT).text

    def phrase(self, node: tree.Value, loosest: Precedence = Precedence.SEMICOLONS) -> Phrase:
        if isinstance(node, Named):
            return self._defined(node, min(loosest, Precedence.COMMAS))
        words = self._phrase(node)
        if words.precedence <= loosest:
            return words
        return Phrase(f"({words})")

    def _defined(self, node: Named, loosest: Precedence) -> Phrase:
        """Written out if that is short, and otherwise by its name."""
        if node.sentence:
            return Phrase(self.authors_term(node, "of" if node.given else "for"))
        if not is_large(node.value):
            before, words = self.terms.copy(), self._phrase(bare(node))
            if words.precedence <= loosest and len(words.text) <= _LONGEST:
                return words
            self.terms = before
        value, any_values, these = self.in_general(node)
        meaning = f"{any_values} means {self._phrase(value)}"
        return Phrase(self.terms.name(node.name, meaning) + these)

    def _phrase(self, node: tree.Value) -> Phrase:
        kind = self.things.type(node)
        if kind is Type.TRUTH:
            if isinstance(node, tree.Truth):
                return Phrase("yes" if node.value else "no")
            return Phrase(f"whether {self.clause(node)}", Precedence.SEMICOLONS)
        match node:
            case tree.Gathered():
                each = self.each(node.among, self.member(node.member))
                return Phrase(f"these numbers ({self.noun(node.body)}, for {each}, unless 0)")
            case tree.Deck():
                return Phrase(
                    "no cards" if node.word == "no" else f"every {spaced(node.cards.text)} card"
                )
            case Said():
                return Phrase("them" if node is THEY else node.words)
            case Named():
                return self.phrase(node)
            case tree.Number():
                return Phrase(f"{node.value:,}")
            case tree.Name() | tree.Call() | tree.Over():
                return self._owned(node, YOU)
            case tree.Owned():
                return self._owned(node.what, node.owner)
            case tree.Conditional() | tree.Arithmetic():
                return self.calculation(node)
            case tree.Filter():
                those = self.those(node.among, self.member(node.member))
                return Phrase(
                    f"the {those} for which {self.tight(node.condition)}", Precedence.COMMAS
                )
            case tree.Negative():
                return Phrase(f"the negative of {self.tight_noun(node.value)}", Precedence.OPEN)
            case tree.Dice():
                return Phrase(self.dice(node.count, node))
            case tree.Pattern():
                return Phrase(self.shape(node))
            case tree.SetOf():
                return Phrase(listed(map(self.noun, node.members), "and") or "none")
            case tree.Range():
                what = "boxes" if kind is Type.BOXES else "numbers"
                return Phrase(f"the {what} {self.span(node)}", Precedence.OPEN)
        assert isinstance(node, Ranked)
        precedence = Precedence.COMMAS if node.order[1:] else Precedence.TIGHT
        return Phrase(f"the players with {self.order(node.order)}", precedence)

    # ---- Variables and their owners

    def whose(self, owner: tree.Value, noun: str) -> str:
        """`your score`, `that player's score`, `the score of the next player`."""
        owner = bare(owner)
        if owner in (YOU, THEY):
            return f"{'your' if owner is YOU else 'their'} {noun}"
        if self.things.type(owner) is Type.PLAYERS:
            each = self.each(owner, "player")
            return f"{each}'s {noun}" if each.endswith("player") else f"the {noun} of {each}"
        words = self.noun(owner)
        return f"{words}'s {noun}" if len(words.split()) < 4 else f"the {noun} of {words}"

    def variable(self, key: str, owner: tree.Value = YOU, entry: Sequence[tree.Value] = ()) -> str:
        var, noun = self.things.variables[key], self.things.label(key)
        inside = var.type is Type.DICE and noun.split()[-1:] and noun.split()[-1] in _CONTAINERS
        if self.things.rules.holds_cards(var) or self.things.is_stack(key):
            is_named = is_plural(noun) or noun.split()[-1] in (*_CONTAINERS, *_OF_CARDS)
            noun += " cards" * (not is_named and not self.things.is_stack(key))
            inside = False
        elif key == self.only_dice:
            noun, inside = "die" if self.fixed_size(key) == 1 else "dice", False
        elif var.type is Type.DICE and not inside and not noun.endswith(("dice", "die")):
            one = "die" if self.fixed_size(key) == 1 else "dice"
            noun = f"{one} in hand" if noun == "hand" else f"{noun} {one}"
        elif var.type is Type.TRUTH:
            noun = f"{quoted(noun)} marker"
        elif var.type is Type.NUMBER and noun == "dice":
            noun = "number of dice"
        elif var.type in SETS and not is_plural(noun):
            noun = f"{noun} list"
        if var.per_team:
            noun = f"team's {noun}"
        words = self.whose(owner, noun) if var.per_player else f"the {noun}"
        if inside:
            words = f"the {'die' if self.fixed_size(key) == 1 else 'dice'} in {words}"
        return words + self.entry(key, entry)

    def hand(self, key: str) -> str:
        """What a `hands` line ranks. It needs its name only if there are several."""
        return f"{spaced(key)} " * (len(self.things.each(tree.Hands)) > 1) + "hand"

    def entry(self, key: str, given: Sequence[tree.Value]) -> str:
        """` for column 7`, of a table."""
        axes = self.things.tables[key].axes if key in self.things.tables else ()
        words = [self.tight_noun(each) for each in given]
        for at, (axis, each) in enumerate(zip(axes, given, strict=False)):
            if isinstance(each, tree.Number) and len(axis.name) > 2:
                words[at] = f"{spaced(axis.name)} {words[at]}"
        return f" for {listed(words, 'and')}" if words else ""

    def is_many(self, node: tree.Value) -> bool:
        """Whether its words take a plural verb."""
        node, things = bare(node), self.things
        key, kind = key_of(node), things.type(node)
        if key in things.variables and not things.function(getattr(node, "what", node)):
            label = things.label(key)
            if things.holds_cards(node):
                return is_plural(self.variable(key))
            if kind is Type.DICE:
                return self.fixed_size(key) != 1
            return kind is not Type.TRUTH and label != "dice" and is_plural(label)
        return node in (YOU, THEY) or kind is Type.DICE or kind in SETS

    def subject(self, node: tree.Value, one: str, many: str) -> str:
        """A value with its verb: `the pot is`, `you are`."""
        words = "they" if bare(node) is THEY else self.noun(node)
        return f"{words} {many if self.is_many(node) else one}"

    def _loses_dice(self, key: str) -> bool:
        return any(isinstance(line, tree.Remove) for line in self.live.changes(key))

    def fixed_size(self, key: str) -> int | None:
        """How many dice a place holds, if they are only ever thrown."""
        line = self.things.lines.get(key)
        start = self.things.constant(line.start) if isinstance(line, tree.Variable) else None
        for change in self.live.changes(key):
            if not isinstance(change, tree.Throw) or isinstance(change.dice, tree.Again):
                return None
        return len(self.things.rules.packing.each(start.value)) if start else None

    def _owned(self, node: tree.Name | tree.Call | tree.Over, owner: tree.Value) -> Phrase:
        things, key = self.things, key_of(node)
        if not isinstance(node, tree.Name):
            if isinstance(node, tree.Call) and key in things.tables:
                return Phrase(self.variable(key, owner, node.arguments))
            return self.call(node, owner)
        if key in things.variables:
            return Phrase(self.variable(key, owner))
        if things.is_hand(node):
            return Phrase(self.whose(owner, self.hand(key)))
        if things.is_built_in(node, "others"):
            but = (
                "the other players"
                if owner is YOU
                else f"the players other than {self.noun(owner)}"
            )
            return Phrase(but + " still in" * self.puts_out)
        if things.is_built_in(node, "team", "partners", "opponents"):
            return Phrase(self.whose(owner, key))
        if things.is_built_in(node, *_BUILT_IN):
            return Phrase(_BUILT_IN[key] + " still in" * (self.puts_out and key == "everyone"))
        return Phrase(self._constant(node))

    def _constant(self, node: tree.Name) -> str:
        name, value = self.things.declared.get(node.key), self.things.constant(node)
        if not name or not value:
            return quoted(node.text)
        if name.kind == "card":
            return (
                "the boxes"
                if len(self.things.rules.cards) == 1
                else f"the {spaced(name.name)} boxes"
            )
        if value.type is Type.BOXES:
            return f"the {spaced(name.name)} boxes"
        if value.type is Type.BOX:
            return f"the {spaced(name.name)} box"
        if name.kind == "deck":
            return f"every {spaced(name.name)} card"
        if value.type is Type.DICE:
            return self.dice(1, node)
        if value.type in MEMBER:
            spell = self.things.speller.phrase
            return listed((spell(MEMBER[value.type], each) for each in members(value.value)), "and")
        return self.things.speller.phrase(value.type, value.value)

    # ---- Dice and sets

    def kind(self, die: tree.Value) -> str:
        """`green`, `8-sided`."""
        if isinstance(die, tree.Dice):
            return f"{die.sides}-sided"
        return spaced(die.text) if isinstance(die, tree.Name) else self.noun(die)

    def dice(self, count: int | None, die: tree.Value) -> str:
        """So many dice of a kind, which goes unsaid where there is only one."""
        kind = f"{self.kind(die)} " * (len(self.things.rules.packing.thrown_kinds) > 1)
        if count is None:
            return f"{kind}dice"
        return f"{in_words(count)} {kind * bool(count)}{'die' if count == 1 else 'dice'}"

    def face(self, node: tree.Value) -> str:
        is_kind = self.things.type(node) is Type.DICE
        return self.kind(node) if is_kind else self.noun(node)

    def that_show(self, face: tree.Value, one: bool = False) -> str:
        """`show 6`, `is red`."""
        if self.things.type(face) is Type.DICE:
            return f"{'is' if one else 'are'} {self.kind(face)}"
        return f"{'shows' if one else 'show'} {self.tight_noun(face)}"

    def shape(self, pattern: tree.Pattern) -> str:
        return shapes.shape(pattern, self.face, self.things.constant)

    def span(self, node: tree.Range) -> str:
        return f"from {self.noun(node.low)} to {self.noun(node.high)}"

    def each(self, among: tree.Value, noun: str) -> str:
        """`each other player`, `each column from 2 to 12`."""
        named, among, still_in = among, bare(among), " still in" * self.puts_out
        if self.things.is_built_in(among, "everyone"):
            return f"each {noun}{still_in}"
        mine = among.what if isinstance(among, tree.Owned) and among.owner is YOU else among
        if self.things.is_built_in(mine, "others"):
            return f"each other {noun}{still_in}"
        if isinstance(among, tree.Filter) and self.member(among.member) == noun:
            return f"{self.each(among.among, noun)} for which {self.tight(among.condition)}"
        if isinstance(among, tree.Range):
            return f"each {noun} {self.span(among)}"
        if self.things.is_stack(key_of(among)) or self.things.holds_cards(among):
            return f"each {noun} in {self.noun(named)}"
        if self.things.type(among) is Type.DICE:
            return f"each of {self.noun(named)}"
        words = self.noun(named)
        if words.endswith(" list") and " except " not in words:
            return f"each {noun} on {words}"
        return (
            f"each of {words}" if words.startswith(f"the {noun}") else f"each {noun} among {words}"
        )

    def those(self, among: tree.Value, noun: str) -> str:
        """`other players`, `columns from 2 to 12`."""
        each = self.each(among, noun)
        if each.startswith("each of "):
            return each.removeprefix("each of ").removeprefix("the ")
        return each.removeprefix("each ").replace(noun, plural(noun), 1)

    def member(self, member: tree.Node) -> str:
        """The noun of `that column`."""
        assert isinstance(member, Said)
        return member.words.removeprefix("that ")

    def order(self, ranks: Sequence[tree.Rank]) -> str:
        keys = []
        for rank in ranks:
            words = self.noun(rank.value)
            plain = words.startswith("their ") and isinstance(bare(rank.value), tree.Owned)
            words = words.removeprefix("their ") if plain else words.removeprefix("the ")
            words = words.removeprefix("team's ")
            extreme: str = rank.extreme
            if words.startswith(f"{extreme} one in "):
                words = words.removeprefix(f"{extreme} ")
            if self.things.is_hand(bare(rank.value)):
                extreme = {"highest": "best", "lowest": "worst"}[extreme]
            elif plain and self.is_many(rank.value):
                extreme = {"highest": "most", "lowest": "fewest"}[extreme]
            elif not plain and not isinstance(bare(rank.value), tree.Call | tree.Over):
                words = words if words.startswith("“") else f"value of {self.noun(rank.value)}"
            keys.append(f"the {extreme} {words}")
        return ", ties going to ".join(keys) or "nothing to choose between them"
