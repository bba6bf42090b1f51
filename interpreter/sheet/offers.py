"""Which moves a turn can begin with, and which can ever be played, by following `then`."""

from collections.abc import Mapping
from typing import NamedTuple

from dicelang.dsl.syntax import tree
from dicelang.interpreter.sheet.nodes import (
    Block,
    Branch,
    Group,
    always_ends,
    statements,
)
from dicelang.interpreter.sheet.symbols import SymbolTable


class Offers(NamedTuple):
    """`usual` are the moves on offer where no rule has named any; none, if one always has.

    `handed_on` says that a turn's first moves may have been named before it began.
    """

    usual: tuple[str, ...]
    handed_on: bool
    playable: tuple[str, ...]  # in the order in which they are first met
    asked: frozenset[str]
    own: frozenset[str]  # those that a `then` names


def work_out(
    things: SymbolTable, events: Mapping[str, Block], moves: Mapping[str, Block]
) -> Offers:
    """`moves` has the body of each action whose conditions can hold."""
    asks = (n for line in things.rules.declarations for n in line.walk() if isinstance(n, tree.Ask))
    asked = frozenset(name.key for ask in asks for name in ask.actions)
    lines = [line for block in (*events.values(), *moves.values()) for line in statements(block)]
    ends = [line for line in lines if isinstance(line, tree.EndTurn)]
    opened = names_next(events["round start"])
    named_first = names_next(events["turn start"]) or (
        opened and all(end.actions for end in ends) and not asked and not _leaves(events, moves)
    )
    usual = () if named_first else tuple(key for key in moves if key not in asked)
    between = statements(events["round start"] + events["turn end"])
    handed_on = any(end.actions for end in ends) or any(isinstance(s, tree.Then) for s in between)
    met = [*_named(events["round start"]), *_named(events["turn start"]), *usual]
    met += [key for block in events.values() for key in _named(block)]
    playable = []
    for key in met:  # which grows as it is gone through
        if key in moves and key not in playable:
            playable.append(key)
            met += _named(moves[key])
    thens = (line for line in lines if isinstance(line, tree.Then | tree.EndTurn))
    own = frozenset(name.key for line in thens for name in line.actions or ())
    return Offers(usual, handed_on, tuple(playable), asked, own)


def names_next(block: Block) -> bool:
    """Whether every way through it that does not end the turn says which moves come next."""
    for line in block:
        if isinstance(line, Branch) and names_next(line.body) and names_next(line.otherwise):
            return True
        if isinstance(line, Group) and names_next(line.body):
            return True
    return always_ends(block) or any(isinstance(line, tree.Then) for line in block)


def _named(block: Block) -> list[str]:
    naming = (each for each in statements(block) if isinstance(each, _NAMING))
    return [name.key for line in naming for name in line.actions or ()]


def _leaves(events: Mapping[str, Block], moves: Mapping[str, Block]) -> bool:
    """Whether a turn may end by its player going out, which names no moves for the next."""
    for block in (*events.values(), *moves.values()):
        puts_out = any(isinstance(line, tree.Eliminate) for line in statements(block))
        if puts_out and not always_ends(block):
            return True
    return False


_NAMING = (tree.Then, tree.EndTurn, tree.Ask)
