"""A ruleset's declarations by name, and the type of any value in the rewritten tree."""

from collections.abc import Container
from typing import Any, TypeVar

from dicelang.dsl.compile.types import SETS
from dicelang.dsl.compile.variants import Valued, word_for
from dicelang.dsl.core.functions import FUNCTIONS
from dicelang.dsl.core.ruleset import Ruleset
from dicelang.dsl.core.values import MEMBER, SET_OF, Const, Expr, Type, Var
from dicelang.dsl.diagnostics import DicelangError
from dicelang.dsl.source import Source, fold
from dicelang.dsl.syntax import tree
from dicelang.interpreter.engine.spelling import Speller, spaced
from dicelang.interpreter.sheet.nodes import Named, Ranked, Said, key_of

_Line = TypeVar("_Line", bound=tree.Line)
_GIVES = {form.name: form.gives for form in FUNCTIONS if form.gives is not Type.FACE}
_GIVES |= {"next": Type.PLAYER, "previous": Type.PLAYER, "open": Type.BOXES}


class SymbolTable:
    """Keys are folded names. A table of variables is known by its first cell."""

    def __init__(self, rules: Ruleset, unheard: Container[Source] = ()) -> None:
        self.unheard = unheard  # The sentences of these files' authors are not used.
        self.rules, self.speller = rules, Speller(rules, ())
        lines, self._each = rules.declarations, dict[type, Any]()
        self.lines = {line.name.key: line for line in lines if isinstance(line, Valued)}
        for cards in self.each(tree.Cards):
            self.lines |= {name.key: cards for name in cards.numbers or ()}
        self.doings = {line.name.key: line for line in lines if isinstance(line, tree.Doing)}
        self.declared = {
            fold(name.name): name for name in rules.names if name.kind not in ("action", "routine")
        }
        self.hooks: dict[str, list[tree.Hook]] = {}
        for line in lines:
            if isinstance(line, tree.Hook):
                event = tree.phrase(line.words) if isinstance(line, tree.On) else line.name.key
                self.hooks.setdefault(f"{word_for(line)} {event}", []).append(line)
        self.tables = {fold(table.name): table for table in rules.tables}
        self.variables: dict[str, Var] = {} if "score" in self.declared else {"score": rules.score}
        by_span = {var.span: var for var in reversed(rules.variables)}
        for line in self.each(tree.Variable):
            self.variables[line.name.key] = by_span[line.name.span]
        self.faces = {side.face for side in rules.packing.sides if side.face is not None}
        self._types: dict[str, Type] = {}

    def each(self, kind: type[_Line]) -> list[_Line]:
        if kind not in self._each:
            self._each[kind] = [line for line in self.rules.declarations if isinstance(line, kind)]
        lines: list[_Line] = self._each[kind]
        return lines

    def single(self, kind: type[_Line]) -> _Line | None:
        return next(iter(self.each(kind)), None)

    def label(self, key: str) -> str:
        """What screens call a variable or table, or else its name."""
        own = self.tables.get(key) or self.variables[key]
        return own.label or spaced(own.name)

    def is_plain_variable(self, key: str) -> bool:
        return key in self.variables and key not in self.tables

    def is_stack(self, key: str) -> bool:
        return key in self.tables and self.tables[key].stacked

    def is_hand(self, node: tree.Value) -> bool:
        return isinstance(self.lines.get(key_of(node)), tree.Hands)

    def holds_cards(self, node: tree.Value) -> bool:
        var = self.variables.get(key_of(node))
        return var is not None and self.rules.holds_cards(var)

    def is_built_in(self, node: tree.Value, *keys: str) -> bool:
        """Whether it is one of these names of the language, and no name of the author's."""
        return isinstance(node, tree.Name) and node.key in keys and node.key not in self.declared

    def function(self, node: tree.Value) -> str:
        """The built-in function that it calls, if it calls one."""
        if not isinstance(node, tree.Call) or node.name.key in self.tables:
            return ""
        line = self.lines.get(node.name.key)
        own = isinstance(line, tree.Table | tree.Combos | tree.Hands | tree.Cards)
        return "" if own else node.name.key

    def lowered(self, node: tree.Value) -> Expr | None:
        """What the compiler makes of a value that stands by itself."""
        try:
            return self.rules.expression(node, ())
        except DicelangError:
            return None

    def constant(self, node: tree.Value) -> Const | None:
        if any(isinstance(part, Said | Named | Ranked | tree.Owned) for part in node.walk()):
            return None
        value = self.lowered(node)
        return value if isinstance(value, Const) else None

    def type(self, node: tree.Value) -> Type:
        match node:
            case Said():
                return node.type
            case Named():
                return self.type(node.value)
            case Ranked():
                return Type.PLAYERS
            case tree.Name():
                return self._type_of_name(node)
            case tree.Owned():
                return self.type(node.what)
            case tree.Filter():
                return self.type(node.among)
            case tree.Call():
                return self._type_of_call(node)
            case tree.Dice() | tree.Pattern() | tree.Again() | tree.Gathered() | tree.Deck():
                return Type.DICE
            case tree.Truth() | tree.Comparison() | tree.Not() | tree.Both() | tree.Either():
                return Type.TRUTH
            case tree.Over() if node.name.key in ("any", "all"):
                return Type.TRUTH
            case tree.Conditional():
                first = self.type(node.value)
                return (
                    self.type(node.otherwise) if first is Type.EMPTY and node.otherwise else first
                )
            case tree.SetOf() if node.members:
                return SET_OF.get(self.type(node.members[0]), Type.NUMBERS)
            case tree.SetOf():
                return Type.NUMBERS
            case tree.Range():
                return Type.BOXES if self.type(node.low) in (Type.BOX, Type.BOXES) else Type.NUMBERS
            case tree.Arithmetic():
                kinds = [self.type(part) for part in (node.first, *(p for _, p in node.steps))]
                return next((kind for kind in kinds if kind in (Type.DICE, *SETS)), Type.NUMBER)
        return Type.NUMBER

    def member_type(self, among: tree.Value) -> Type:
        if self.is_stack(key_of(among)):
            return self.type(among)
        return MEMBER.get(self.type(among), Type.FACE)

    def _type_of_name(self, node: tree.Name) -> Type:
        if node.key in self.variables:
            return self.variables[node.key].type
        if self.is_hand(node):
            return Type.WORD
        if node.key not in self._types:
            value = self.lowered(node)
            self._types[node.key] = value.type if value else Type.UNKNOWN
        return self._types[node.key]

    def _type_of_call(self, node: tree.Call) -> Type:
        key, function = key_of(node), self.function(node)
        if key in self.tables:
            return self.variables[key].type
        if self.is_hand(node):
            return Type.WORD
        if function == "top" and len(node.arguments) == 1:
            return self.type(node.arguments[0])
        if isinstance(line := self.lines.get(key), tree.Table):
            entry = self.lowered(line.values[0])
            return entry.type if entry else Type.NUMBER
        if function in ("common", "reveal"):
            return self.type(node.arguments[0])
        if function == "nth":
            return self.member_type(node.arguments[0])
        return _GIVES.get(function, Type.NUMBER)
