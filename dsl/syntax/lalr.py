"""Run the grammar's LALR tables a token at a time, and build the tree that Lark would."""

from functools import cache
from typing import Any, NamedTuple, TypeGuard

from dicelang.dsl.syntax import tables

END = "$END"


class Leaf(NamedTuple):
    """A token. `kind` is the grammar's name for it."""

    kind: str
    text: str
    start: int
    end: int


class Branch(NamedTuple):
    """What a rule has matched. A part that was left out is None, and so is the place of nothing."""

    rule: str
    parts: list[Any]
    start: int | None
    end: int | None


class Rule(NamedTuple):
    """It takes `size` symbols and keeps those at `parts`. One that `gives_way` to a lone part is
    marked `?` in the grammar."""

    origin: str
    name: str
    size: int
    parts: list[int | None]
    gives_way: bool


@cache
def _tables() -> dict[str, Any]:
    return tables.kept() or tables.made()


def keywords() -> dict[str, str]:
    """Each keyword and sign, with the grammar's name for it."""
    found: dict[str, str] = _tables()["keywords"]
    return found


@cache
def _actions(state: int) -> dict[str, int]:
    words = _tables()["states"][state].split()
    return dict(zip(words[::2], map(int, words[1::2]), strict=True))


@cache
def _rule(action: int) -> Rule:
    return Rule(*_tables()["rules"][~action])


class Parser:
    """Each value on its stack comes with where it starts and ends, its brackets included."""

    def __init__(self, start: str) -> None:
        first, self._last = _tables()["starts"][start]
        self._states: list[int] = [first]
        self._values: list[tuple[Any, int | None, int | None]] = []

    @property
    def tree(self) -> Branch | Leaf:
        """Once END has been fed."""
        found: Branch | Leaf = self._values[-1][0]
        return found

    def expects(self, kind: str) -> bool:
        """Whether the present state has an action for it. Only `accepts` is sure."""
        return kind in _actions(self._states[-1])

    def accepts(self) -> set[str]:
        """The kinds of token that can come next."""
        kinds = (kind for kind in _actions(self._states[-1]) if kind.isupper())
        return {kind for kind in kinds if self._way(list(self._states), kind) is not None}

    def feed(self, token: Leaf) -> bool:
        """Whether it fits. If not, the parser is of no more use."""
        rules = self._way(self._states, token.kind)
        for rule in rules or ():
            self._reduce(rule)
        if token.kind != END:
            self._values.append((token, token.start, token.end))
        return rules is not None

    def _way(self, states: list[int], kind: str) -> list[Rule] | None:
        """Move the states past a token. Returns the rules that end before it, if it fits."""
        rules: list[Rule] = []
        while (action := _actions(states[-1]).get(kind)) is not None:
            if action >= 0:
                states.append(action)
                return rules
            rules.append(rule := _rule(action))
            del states[len(states) - rule.size :]
            states.append(_actions(states[-1])[rule.origin])
            if kind == END and states[-1] == self._last:
                return rules
        return None

    def _reduce(self, rule: Rule) -> None:
        values = self._values
        if rule.gives_way and rule.parts == [0] and rule.size == 1 and not _is_list(values[-1][0]):
            return
        taken = values[len(values) - rule.size :]
        del values[len(values) - rule.size :]
        parts: list[Any] = []
        for part in (None if at is None else taken[at][0] for at in rule.parts):
            if not _is_list(part):
                parts.append(part)
            elif parts:
                parts += part.parts
            else:
                parts = part.parts  # not a copy, or a long line would take quadratic time
        placed = [each for each in taken if each[1] is not None]
        start, end = (placed[0][1], placed[-1][2]) if placed else (None, None)
        is_lone = rule.gives_way and len(parts) == 1
        values.append((parts[0] if is_lone else Branch(rule.name, parts, start, end), start, end))


def _is_list(part: object) -> TypeGuard[Branch]:
    """Lark makes a rule of its own for each `*` and `+`, whose parts belong to the rule above."""
    return isinstance(part, Branch) and part.rule.startswith("_")
