"""Every way in which a game ends, and who then wins."""

from collections.abc import Iterator

from dicelang.dsl.core.values import Type
from dicelang.dsl.diagnostics import listed
from dicelang.dsl.syntax import tree
from dicelang.interpreter.sheet import thresholds
from dicelang.interpreter.sheet.clauses import Words
from dicelang.interpreter.sheet.english import Precedence, capital, quoted, sentence
from dicelang.interpreter.sheet.nodes import (
    NOWHERE,
    Block,
    Branch,
    Holder,
    Ranked,
    Told,
    bare,
    key_of,
    statements,
)
from dicelang.interpreter.sheet.steps import StatementPhraser
from dicelang.interpreter.sheet.values import Context, negation

_WHEN = {
    "game start": "before play",
    "round start": "at the start of a round",
    "turn start": "during a turn",
    "no legal move": "when no move is allowed",
    "turn end": "at the end of a turn",
    "round end": "at the end of a round",
}


def endings(words: Words) -> list[str]:
    """A sentence for each ending, and then those on who wins."""
    live, rules = words.live, words.things.rules
    found: list[str] = []
    crossed = thresholds.in_force(live, tree.LastRound | tree.GameOver)
    for line in crossed:
        found += thresholds.sentences(words, line)
    if rules.rounds:
        made = f"The game ends after {rules.rounds:,} round{'s' * (rules.rounds > 1)}."
        found.append(_own_or(words, tree.Length, made))
    blocks = [(when, live.events[event]) for event, when in _WHEN.items()]
    blocks += [(f"with {quoted(m.line.name.text)}", m.body) for m in live.moves.values()]
    sudden: dict[str, list[str]] = {}
    for when, block in blocks:
        for text in _sudden(words, block, ()):
            sudden.setdefault(text, []).append(when)
    heading = ""  # of the last ending in the author's words, which the next may share
    for text, whens in sudden.items():
        when = listed(dict.fromkeys(whens))
        if text[0] != ":":
            found.append(f"The game can end {when}{text}")
        elif when == heading:
            found[-1] += text[1:]
        else:
            found.append(capital(when) + text)
        heading = when if text[0] == ":" else ""
    if not rules.survivor_wins and _may_put_all_out(words):
        found.append("If every player is out, the game ends and nobody wins.")

    ends = [line for line in live.statements() if isinstance(line, tree.EndGame)]
    unnamed = any(not end.who or words.things.type(end.who) is Type.PLAYERS for end in ends)
    by_standing = bool(crossed or rules.rounds or unnamed)
    if rules.survivor_wins:
        found += _survivor(words, by_standing)
    elif by_standing:
        found += _winner(words, any(end.who for end in ends))
    if not (by_standing or ends or words.puts_out):
        return ["No rule ends the game: play for as long as you like."]
    return list(filter(None, found))


def _own_or(words: Words, kind: type[tree.Line], made: str) -> str:
    own = words.live.sentence(words.things.single(kind))
    return made if own is None else sentence(own)


def _sudden(words: Words, block: Block, conditions: tuple[tree.Value, ...]) -> Iterator[str]:
    """Each `end game`, with the conditions that it stands under, or a colon and its author's words.

    An earlier step may keep it from being reached, so the sheet says that the game `can` end so.
    """
    for line in block:
        if not any(isinstance(each, tree.EndGame) for each in statements((line,))):
            continue
        if isinstance(line, Branch | Told) and line.sentence is not None:
            ends = any(isinstance(each, tree.EndGame) for each in statements(line.body))
            yield from [f": {sentence(line.sentence)}"] * bool(ends and line.sentence)
        elif isinstance(line, Branch):
            yield from _sudden(words, line.body, (*conditions, line.condition))
        elif isinstance(line, Holder):
            yield from _sudden(words, line.body, conditions)
        elif isinstance(line, tree.EndGame):
            text = "."
            if conditions:
                both = tree.Both(NOWHERE, conditions) if conditions[1:] else conditions[0]
                text = f", if {words.tight(both, True, Precedence.COMMAS)}."
            yield text + (f" Then {StatementPhraser(words).winners(line.who)}." if line.who else "")
        if isinstance(line, Branch):
            yield from _sudden(words, line.otherwise, (*conditions, negation(line.condition)))


def _may_put_all_out(words: Words) -> bool:
    """Not if the only players who are put out are those behind the leaders."""

    def spares_some(who: tree.Value) -> bool:
        match bare(who):
            case tree.Arithmetic(steps=(("-", spared),)):
                return isinstance(bare(spared), Ranked)
        return False

    lines = words.live.statements()
    return any(isinstance(line, tree.Eliminate) and not spares_some(line.who) for line in lines)


def _survivor(words: Words, other_endings: bool) -> Iterator[str]:
    who = "team" if words.things.rules.seating.teams else "player"
    if words.puts_out:
        yield _own_or(words, tree.Survivor, f"The last {who} left in the game wins.")
    if other_endings:
        yield "If it ends with no winner named, all who are still in share the win."


def _winner(words: Words, overruled: bool) -> Iterator[str]:
    live, things = words.live, words.things
    line = things.single(tree.Winner)
    if (own := live.sentence(line)) is not None:
        yield sentence(own)
        return
    usual = (tree.Rank(NOWHERE, "highest", tree.Name(NOWHERE, "score")),)
    ranks = live.rewrite.order(line.order if line else usual, Context())
    first, *others = [words.order([rank]) for rank in ranks] or [words.order([])]
    variables = [things.variables.get(key_of(rank.value)) for rank in ranks]
    by_team = bool(ranks) and all(var and var.per_team for var in variables)
    who = ("the team" if by_team else "the player") + " still in" * words.puts_out
    text = "unless a rule names the winner, " * overruled + f"the winner is {who} with {first}"
    text += ", along with their team" * bool(things.rules.seating.teams and not by_team)
    ties = f" A tie goes to {', then to '.join(others)}." * bool(others)
    yield f"{sentence(text)}{ties} Those who {'still ' * bool(others)}tie share the win."
