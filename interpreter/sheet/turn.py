"""The sections on play: a turn, in the order of its moves, and what is between turns."""

import re
from collections.abc import Iterator, Mapping

from dicelang.dsl.core.values import Type
from dicelang.dsl.syntax import tree
from dicelang.interpreter.sheet import moves
from dicelang.interpreter.sheet.clauses import Words
from dicelang.interpreter.sheet.data import Section, Step
from dicelang.interpreter.sheet.english import capital, sentence
from dicelang.interpreter.sheet.nodes import NOWHERE, Block, key_of, statements, within
from dicelang.interpreter.sheet.offers import names_next
from dicelang.interpreter.sheet.prose import as_prose, headed
from dicelang.interpreter.sheet.specialised import SpecialisedRules
from dicelang.interpreter.sheet.steps import StatementPhraser

TITLES = {
    "game start": "Before the first round",
    "round start": "At the start of each round",
    "turn start": "On your turn",
    "no legal move": "If no move is allowed",
    "turn end": "At the end of each turn",
    "round end": "At the end of each round",
    "game end": "When the game has ended",
}


def event(words: Words, name: str) -> Section:
    block = words.live.events[name]
    steps = StatementPhraser(words, name).steps(block)
    if name == "no legal move" and block and not names_next(block):
        steps += (Step(sentence(moves.if_still_in(block) + "try again to make a move")),)
    return Section(TITLES[name], steps=steps, numbered=True)


def whole_turn(words: Words, opening: Section, told: Mapping[str, Section]) -> Section:
    """Its first steps, then a step for each choice of moves while those have a fixed order."""
    live = words.live
    left = {key: each for key, each in told.items() if key not in live.offers.asked}
    own = len(left)
    start = live.events["turn start"]
    offered = _named_last(start)
    implied = offered and live.offers.asked.isdisjoint(offered) and _ends_with_then(opening)
    steps = list(as_prose(opening.steps[:-1] if implied else opening.steps))
    unless = not offered and (
        live.offers.handed_on or any(isinstance(s, tree.Then) for s in statements(start))
    )
    if not offered and not names_next(start):
        offered = list(live.offers.usual)
    offered = [key for key in offered if key in told]
    while offered and set(offered) <= set(left):
        sections = [left.pop(key) for key in offered]
        if len(offered) > 1 or unless:
            lead = moves.if_still_in(start) + "unless a rule has named other moves, " * unless
            steps.append(
                Step(f"{capital(lead + 'make one of these moves')}:", tuple(map(headed, sections)))
            )
            break
        steps.append(headed(sections[0]))
        offered = [key for key in _named_anywhere(live.moves[offered[0]].body) if key in told]
    if not (live.offers.usual or live.offers.handed_on or names_next(start)):
        steps.append(Step("If no move was named, the turn ends." if unless else "The turn ends."))
    if left:
        lead = "When a rule names them as next, and only then, there are these moves too:"
        if len(left) == own:
            lead = "These are the moves. Each says which may follow it:"
        steps.append(Step(lead, tuple(map(headed, left.values()))))
    return Section(opening.title, steps=tuple(steps), notes=tuple(_at_stake(words)), numbered=True)


def answers(live: SpecialisedRules, told: Mapping[str, Section]) -> Section:
    """The moves that a player makes when a step asks them to."""
    steps = tuple(headed(section) for key, section in told.items() if key in live.offers.asked)
    about = "Here “you” are the player who makes the move."
    asked = (move for key, move in live.moves.items() if key in live.offers.asked)
    nodes = (node for move in asked for node in within(move.guards + move.body))
    if any(isinstance(node, tree.Name) and node.key == "active" for node in nodes):
        about += " The active player is the one whose turn it is."
    return Section("Moves that a step calls for", (about,) * bool(steps), steps)


def _named_last(block: Block) -> list[str]:
    """The moves that the block ends by naming, if it names no others."""
    thens = [line for line in statements(block) if isinstance(line, tree.Then)]
    return [name.key for name in thens[0].actions] if len(thens) == 1 and names_next(block) else []


def _ends_with_then(section: Section) -> bool:
    return any(re.fullmatch("Your next move must be [^.]*.", s.text) for s in section.steps[-1:])


def _named_anywhere(block: Block) -> list[str]:
    """The moves that may follow within the turn; none, unless it always names them."""
    thens = (line for line in statements(block) if isinstance(line, tree.Then))
    keys = [name.key for line in thens for name in line.actions] if names_next(block) else []
    return list(dict.fromkeys(keys))


def _at_stake(words: Words) -> Iterator[str]:
    """A turn's running total is lost with the turn, which no line of the rules says."""
    live, things = words.live, words.things
    kept = {
        key_of(line.value)
        for line in statements(live.events["turn end"])
        if isinstance(line, tree.Add)
    }
    banked = {
        key_of(line.value): line.place
        for line in live.statements()
        if isinstance(line, tree.Add) and isinstance(line.value, tree.Name)
    }
    for key, place in banked.items():
        var, target = things.variables.get(key), things.variables[key_of(place)]
        grows = any(isinstance(line, tree.Add) for line in live.changes(key))
        passing = var and var.scope == "turn" and var.type is Type.NUMBER
        if (
            passing
            and live.sentence(things.lines[key]) is None
            and target.scope != "turn"
            and grows
            and key not in kept
        ):
            yield sentence(
                f"{words.subject(tree.Name(NOWHERE, key), 'is', 'are')} lost when the turn"
                f" ends, unless added to {words.noun(place)} by then"
            )
