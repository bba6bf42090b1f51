"""Thresholds in words: moves that must be unlocked, bonuses, and the scores that end a game."""

from collections.abc import Iterator
from types import UnionType

from dicelang.dsl.core.values import Type
from dicelang.dsl.diagnostics import DicelangError
from dicelang.dsl.source import fold
from dicelang.dsl.syntax import tree
from dicelang.interpreter.engine.scoring import combo_examples
from dicelang.interpreter.sheet.clauses import Words
from dicelang.interpreter.sheet.english import Precedence, quoted, sentence
from dicelang.interpreter.sheet.nodes import is_number, is_truth, key_of, statements
from dicelang.interpreter.sheet.specialised import SpecialisedRules
from dicelang.interpreter.sheet.values import Context


def in_force(live: SpecialisedRules, kind: type | UnionType) -> list[tree.Threshold]:
    """Those with this kind of consequence that can make a difference."""
    found = []
    for line in live.things.each(tree.Threshold):
        condition, consequence = live.rewrite(line.condition, Context()), line.consequence
        if not isinstance(consequence, kind):
            continue
        if isinstance(consequence, tree.Unlocks):
            unplayed = consequence.action.key not in live.moves
            idle = unplayed or is_truth(condition, True) or _always_holds(live, condition)
        elif isinstance(consequence, tree.Bonus):
            worthless = is_number(live.rewrite(consequence.points, Context()), 0)
            idle = is_truth(condition, False) or (worthless and not _is_asked_about(live, line))
        else:
            idle = is_truth(condition, False)
        found += [] if idle else [line]
    return found


def sentences(words: Words, line: tree.Threshold) -> Iterator[str]:
    live, consequence = words.live, line.consequence
    if (own := live.sentence(line)) is not None:
        yield from [sentence(own)] if own else []
        return
    condition = words.tight(live.rewrite(line.condition, Context()), True, Precedence.COMMAS)
    if isinstance(consequence, tree.Unlocks):
        move = quoted(consequence.action.text)
        whose = "Your team's" if line.for_the_team else "Your"
        text = f"{whose} first {move} of the game is allowed only if {condition}."
    elif isinstance(consequence, tree.Bonus):
        points = words.phrase(live.rewrite(consequence.points, Context()))
        text = f"The first time that {condition}, you score a bonus of {points}."
        text += " Each team can earn it only once." * bool(line.for_the_team)
    elif isinstance(consequence, tree.LastRound):
        text = f"Once {condition}, every other player has one last turn, and the game ends."
    else:
        text = f"Once {condition}, the game ends with no more turns."
    if not isinstance(consequence, tree.Unlocks) and _is_asked_about(live, line):
        text += f" This is called reaching {quoted(line.name.text)}."
    if not isinstance(consequence, tree.Unlocks) and _may_come_and_go(live, line):
        text += " This is checked when a move is complete, not between its steps."
    yield text


def locks(words: Words, move: str) -> Iterator[str]:
    for line in in_force(words.live, tree.Unlocks):
        if isinstance(line.consequence, tree.Unlocks) and line.consequence.action.key == move:
            yield from sentences(words, line)


def _may_come_and_go(live: SpecialisedRules, line: tree.Threshold) -> bool:
    """Whether one move changes what the condition reads in more ways than one."""
    read = {key_of(node) for node in live.rewrite(line.condition, Context()).walk()} - {""}
    for move in live.moves.values():
        changes = [s for s in statements(move.body) if read & set(map(key_of, tree.targets(s)))]
        if len({type(each) for each in changes}) > 1:
            return True
    return False


def _is_asked_about(live: SpecialisedRules, line: tree.Threshold) -> bool:
    return bool(live.things.declared[line.name.key].uses)


def _always_holds(live: SpecialisedRules, condition: tree.Value) -> bool:
    """`pot >= 0`, where the pot starts at 0 and only ever gains."""
    match condition:
        case tree.Comparison(relation=">=", left=place, right=tree.Number(value=0)):
            line = live.things.lines.get(key_of(place))
            if isinstance(line, tree.Variable) and is_number(line.start, 0) and not line.indexes:
                changes = live.changes(line.name.key)
                gains = (isinstance(c, tree.Add) and _is_a_gain(live, c.value) for c in changes)
                return line.name.key != "score" and all(gains)
    return False


def _is_a_gain(live: SpecialisedRules, value: tree.Value) -> bool:
    things = live.things
    if isinstance(value, tree.Number):
        return value.value >= 0
    if things.function(value) in ("total", "count", "size"):
        return min(things.faces, default=0) >= 0
    for group in things.rules.combos:
        reads = {var for combo in group.combos for var in combo.points.reads}
        if fold(group.name) == key_of(value) and all(
            var.type is Type.DICE or not var.span for var in reads
        ):
            try:
                found = [combo_examples(things.rules, group, name) for name in group.names]
            except DicelangError:
                return False
            return all(points >= 0 for examples in found for points, _ in examples)
    return False
