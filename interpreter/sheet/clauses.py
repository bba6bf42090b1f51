"""Conditions in words. An opposite is said directly where it can be: `none of the dice score`."""

from dicelang.dsl.compile.types import SETS
from dicelang.dsl.core.values import Type
from dicelang.dsl.diagnostics import listed
from dicelang.dsl.syntax import tree
from dicelang.interpreter.engine.spelling import spaced
from dicelang.interpreter.sheet.english import (
    Phrase,
    Precedence,
    a,
    in_words,
    is_plural,
    joined,
    quoted,
)
from dicelang.interpreter.sheet.functions import Functions
from dicelang.interpreter.sheet.nodes import (
    THEY,
    YOU,
    Named,
    Ranked,
    Said,
    bare,
    is_large,
    is_number,
    key_of,
)

_LONGEST = 130  # a definition with more letters than this is not written out in a sentence
_POSITIVE = {"is not": "is", "not in": "in", "has no": "has"}
_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_AMOUNTS = {"<": "less than", "<=": "at most", ">": "more than", ">=": "at least"}
_COUNTS = {"<": "fewer than", "<=": "at most", ">": "more than", ">=": "at least", "is": "exactly"}


class Words(Functions):
    """All the wording of values and conditions."""

    def clause(self, node: tree.Value, holds: bool = True) -> Phrase:
        match node:
            case Named():
                return self._named(node, holds)
            case tree.Truth():
                return Phrase("always" if node.value == holds else "never")
            case tree.Not():
                return self.clause(node.value, not holds)
            case tree.Both() | tree.Either():
                parts = [self.tight(each, holds, Precedence.COMMAS) for each in node.conditions]
                link = "and" if isinstance(node, tree.Both) == holds else "or"
                return joined(parts, [link] * (len(parts) - 1))
            case tree.Conditional(otherwise=other) if other and _is_simple(node):
                yes = tree.Both(node.span, (node.condition, node.value))
                no = tree.Both(node.span, (tree.Not(node.span, node.condition), other))
                return self.clause(tree.Either(node.span, (yes, no)), holds)
            case tree.Conditional():
                verb = "holds" if holds else "does not hold"
                return Phrase(f"this {verb} (it{self._by_cases(node)})")
            case tree.Comparison():
                relation = _POSITIVE.get(node.relation, node.relation)
                return self._comparison(node, relation, holds == (relation == node.relation))
            case tree.Over():
                return self._through(node, holds)
            case Said():
                return Phrase(f"{node.words} is {'so' if holds else 'not so'}")
            case tree.Call(arguments=(secret,)) if self.things.function(node) == "reveal":
                return Phrase(
                    f"{self.clause(secret, holds)} (which everyone is told)", Precedence.COMMAS
                )
        return Phrase(self._flag(node, holds))

    def wild(self, wild: tree.Wild) -> str:
        return f"{a(self.face(wild.face))} may stand for any face"

    def _named(self, node: Named, holds: bool) -> Phrase:
        verb = "holds" if holds else "does not hold"
        if node.sentence and node.sentence[:1].islower():
            return Phrase(
                "it is not so that " * (not holds) + self.authors_term(node, "for"), Precedence.OPEN
            )
        if node.sentence:
            return Phrase(f"{self.authors_term(node, 'for')} {verb}")
        before = self.terms.copy()
        if not isinstance(node.value, tree.Conditional) and not is_large(node.value):
            words = self.clause(node.value, holds)
            if words.precedence < Precedence.SEMICOLONS and len(words.text) <= _LONGEST:
                return words
        self.terms = before
        value, any_values, these = self.in_general(node)
        if isinstance(value, tree.Conditional):
            meaning = any_values + self._by_cases(value)
        else:
            meaning = f" holds{any_values} if {self.clause(value)}"
        return Phrase(
            f"{self.terms.name(node.name, meaning)} {verb}{these}", Precedence(" and " in these)
        )

    def _by_cases(self, node: tree.Conditional) -> str:
        """For a note: such a condition is too involved for any sentence."""

        def outcome(case: tree.Value) -> str:
            if isinstance(case, tree.Truth):
                return "it holds" if case.value else "it does not hold"
            return f"it holds if {self.tight(case, True, Precedence.COMMAS)}"

        cases = []
        rest: tree.Value | None = node
        while isinstance(rest, tree.Conditional):
            cases.append(f"Where {self.tight(rest.condition)}, {outcome(rest.value)}.")
            rest = rest.otherwise
        assert rest
        return f" goes by the first case that fits. {' '.join(cases)} Otherwise {outcome(rest)}"

    def _through(self, node: tree.Over, holds: bool) -> Phrase:
        each = self.each(node.among, self.member(node.member))
        if (node.name.key == "all") != holds:
            each = each.replace("each of", "at least one of", 1).replace(
                "each ", "at least one ", 1
            )
        return Phrase(f"for {each}, {self.tight(node.body, holds)}", Precedence.COMMAS)

    def holding(self, place: tree.Value, dice: tree.Value) -> str:
        """So many dice in a place: `six dice in hand`, `two white dice`."""
        noun, words = self.marker(place), self.noun(dice)
        count, _, kind = words.partition(" ")
        if noun in ("the dice", "the die", "your dice", "your die"):
            return words
        if noun.startswith(("the dice in ", "the die in ")):
            return f"{words} in {noun.partition(' in ')[2]}"
        if noun.startswith("the ") and kind in ("die", "dice") and noun.endswith((" die", " dice")):
            return f"{count} {noun.removeprefix('the ').rpartition(' ')[0]} {kind}"
        return f"{words} as {noun}"

    def stock(self, key: str) -> str:
        """The label of a player's number, if it is a thing to have so many of: `chips`."""
        things = self.things
        if not things.is_plain_variable(key) or things.variables[key].per_team:
            return ""
        var, label = things.variables[key], things.label(key)
        return label * (var.per_player and var.type is Type.NUMBER and is_plural(label))

    def marker(self, place: tree.Value) -> str:
        """A variable itself, where `noun` would say whether it is on."""
        owner, what = (place.owner, place.what) if isinstance(place, tree.Owned) else (YOU, place)
        return self.variable(
            key_of(what), owner, what.arguments if isinstance(what, tree.Call) else ()
        )

    def _flag(self, node: tree.Value, holds: bool) -> str:
        owner, what = (node.owner, node.what) if isinstance(node, tree.Owned) else (YOU, node)
        given = what.arguments if isinstance(what, tree.Call) else ()
        line = self.things.lines[key_of(what)]
        if isinstance(line, tree.Threshold):
            have = self.subject(owner, "has", "have") + " not" * (not holds)
            if isinstance(line.consequence, tree.Unlocks):
                return f"{have} played {quoted(line.consequence.action.text)} before"
            return f"{have} reached {quoted(line.name.text)}"
        if isinstance(line, tree.Table | tree.Cards):
            entry = f"the {spaced(key_of(what))} for {self.noun(given[0])}"
            return f"{entry} is {'yes' if holds else 'no'}"
        return f"{self.marker(node)} is {'on' if holds else 'off'}"

    def _comparison(self, node: tree.Comparison, relation: str, holds: bool) -> Phrase:
        left, right, things = node.left, node.right, self.things
        if relation in _OPPOSITE:
            relation, holds = relation if holds else _OPPOSITE[relation], True
        if isinstance(right, tree.Pattern) and relation in ("is", "has"):
            return self._matching(node, right, relation == "is", holds)
        if isinstance(things.lines.get(key_of(right)), tree.Combos) and isinstance(
            right, tree.Name
        ):
            how_many = {"makes": ("not all", "all"), "has": ("none", "some")}[relation][holds]
            return Phrase(f"{how_many} of {self.noun(left)} score{self.by(right)}")
        if relation in ("in", "has"):
            member, whole = (left, right) if relation == "in" else (right, left)
            return Phrase(
                self._among(member, whole, holds), Precedence(isinstance(bare(whole), tree.SetOf))
            )
        if things.type(left) is Type.TRUTH:
            first, second = (self.tight(side) for side in (left, right))
            how_many = "both or neither" if holds else "just one"
            return Phrase(
                f"{how_many} of these is so: that {first}, and that {second}", Precedence.SEMICOLONS
            )
        counted = bare(left)
        if (
            isinstance(counted, tree.Over)
            and counted.name.key == "count"
            and holds
            and isinstance(right, tree.Number)
        ):
            those = self.those(counted.among, self.member(counted.member))
            how_many = f"{_COUNTS[relation]} {right.value:,}"
            return Phrase(
                f"for {how_many} of the {those}, {self.tight(counted.body)}", Precedence.COMMAS
            )
        if things.is_hand(bare(left)) and relation != "is":
            verb = {">": "beats", ">=": "beats or ties", "<": "loses to", "<=": "does not beat"}
            return Phrase(f"{self.noun(left)} {verb[relation]} {self.noun(right)}")
        if words := self._idiom(bare(left), relation, bare(right), holds):
            return Phrase(words)
        subject, other = self.subject(left, "is", "are") + " not" * (not holds), self.noun(right)
        if relation == "is":
            same = " the same as" * (things.type(left) in (Type.DICE, *SETS))
            return Phrase(f"{subject}{same} {other}", Precedence(" and " in subject + other))
        return Phrase(
            f"{subject} {_AMOUNTS[relation]} {other}", Precedence(" and " in subject + other)
        )

    def _matching(
        self, node: tree.Comparison, pattern: tree.Pattern, whole: bool, holds: bool
    ) -> Phrase:
        shape = self.shape(pattern)
        if whole:
            verb = self.subject(node.left, "is", "are") + " not" * (not holds)
            one = not self.is_many(node.left)
            words = f"{verb} {shape}" if one or pattern.more else f"{verb} exactly {shape}"
        elif holds:
            words = f"{self.subject(node.left, 'is', 'include')} {shape}"
        else:
            words = f"{self.subject(node.left, 'is not', 'do not include')} {shape}"
        if node.wild:
            return Phrase(f"{words} when {self.wild(node.wild)}", Precedence.OPEN)
        return Phrase(words, Precedence(" and " in shape))

    def _among(self, member: tree.Value, whole: tree.Value, holds: bool) -> str:
        things, plain = self.things, bare(whole)
        if things.type(whole) is Type.DICE:
            if things.type(member) is Type.DICE or things.holds_cards(whole):
                verbs = ("includes", "include") if holds else ("does not include", "do not include")
                return f"{self.subject(whole, *verbs)} {self.noun(member)}"
            if not self.is_many(whole):
                verb = "shows" if holds else "does not show"
                return f"{self.noun(whole)} {verb} {self.noun(member)}"
            how_many = "at least one" if holds else "none"
            return f"{how_many} of {self.noun(whole)} shows {self.noun(member)}"
        subject = self.subject(member, "is", "are") + " not" * (not holds)
        if isinstance(plain, tree.SetOf) and plain.members:
            return f"{subject} {listed(map(self.noun, plain.members))}"
        if isinstance(plain, tree.Range):
            return f"{subject} {self.span(plain)}"
        if things.is_built_in(plain, "everyone"):
            return f"{subject} still in"
        words = self.noun(whole)
        return f"{subject} {'on' if words.endswith(' list') else 'among'} {words}"

    def _idiom(self, left: tree.Value, relation: str, right: tree.Value, holds: bool) -> str:
        """A comparison that English has a shorter way to say; empty if it has none."""
        things, function = self.things, self.things.function(left)
        given = left.arguments if isinstance(left, tree.Call) else ()
        if relation == "is" and (things.is_built_in(right, "empty") or _is_no_members(right)):
            return self._emptiness(left, holds)
        is_variable = isinstance(left, tree.Name) and left.key in things.variables
        if relation == "is" and is_variable and things.is_built_in(right, "nobody"):
            label = things.label(key_of(left))
            return f"there is {f'no {label}' if holds else a(label)}"
        if relation == "is" and is_variable and right is YOU:
            return f"you are{' not' * (not holds)} {self.noun(left)}"
        if relation == "is" and left in (YOU, THEY) and things.is_built_in(right, "active"):
            return f"it is{' not' * (not holds)} {self.whose(left, 'own turn')}"
        if function == "remainder" and relation == "is" and is_number(right, 0):
            verb = self.subject(given[0], "is", "are") + " not" * (not holds)
            return f"{verb} a multiple of {self.noun(given[1])}"
        if not isinstance(right, tree.Number) or not holds or right.value < 0:
            return ""
        count = f"{_COUNTS[relation]} {in_words(right.value) if right.value else 0}"
        every_die = function == "run" and self.fixed_size(key_of(given[0])) == right.value
        if function == "run" and (relation == ">=" or (relation == "is" and every_die)):
            return f"{self.noun(given[0])} include {in_words(right.value)} consecutive faces"
        if function == "count":
            count = count.replace("more than 0", "at least one").replace("exactly 0", "none")
            shows = self.that_show(given[1], count.endswith(" one"))
            return f"{count} of {self.noun(given[0])} {shows}"
        ranked = bare(given[0]) if function == "size" else None
        if isinstance(ranked, Ranked) and len(ranked.order) == 1:
            who = "player has" if right.value == 1 else "players have"
            return f"{count} {who} {self.order(ranked.order)}"
        if (
            isinstance(left, tree.Owned)
            and right.value != 1
            and (stock := self.stock(key_of(left)))
        ):
            amount = f"{_COUNTS[relation]} {right.value:,}".replace("exactly 0", "no")
            return f"{self.subject(left.owner, 'has', 'have')} {amount} {stock}"
        if things.is_built_in(left, "throws"):
            return f"this turn has had {count} throw{'s' * (right.value != 1)}"
        return ""

    def _emptiness(self, node: tree.Value, holds: bool) -> str:
        words = self.noun(node)
        if not self.is_many(node) or " list" in words:
            return f"{words} is {'empty' if holds else 'not empty'}"
        if words.startswith("all of ") and words.count(" that ") == 1 and "together" not in words:
            showing = words.removeprefix("all of ").replace(" that ", " ")
            return f"{'none' if holds else 'some'} of {showing}"
        if words.startswith("your "):
            return f"you have {'no' if holds else 'any'} {words.removeprefix('your ')}"
        if words.startswith("the ") and not isinstance(node, tree.Arithmetic):
            return f"there are {'no' if holds else 'any'} {words.removeprefix('the ')}"
        return f"there are {'none' if holds else 'any'} of {words.removeprefix('all of ')}"


def _is_simple(node: tree.Conditional) -> bool:
    """Two cases, neither of them plain yes or no, and no pattern whose letters one could use."""
    cases = (node.value, node.otherwise)
    plain = not any(isinstance(case, tree.Conditional | tree.Truth) for case in cases)
    return plain and not any(isinstance(part, tree.Pattern) for part in node.condition.walk())


def _is_no_members(node: tree.Value) -> bool:
    return isinstance(node, tree.SetOf) and not node.members
