"""What the text alone shows to be amiss. All of it is proved, and quick."""

from collections.abc import Iterator, Sequence

from dicelang.dsl.analysis import frame, writes
from dicelang.dsl.core import operations as ops
from dicelang.dsl.core.ruleset import Action, Box, Ruleset
from dicelang.dsl.core.values import Combo, Const, Op, Read, Type, walk
from dicelang.dsl.diagnostics import Diagnostic, nearest, suggest
from dicelang.dsl.source import fold
from dicelang.dsl.syntax import tree
from dicelang.interpreter.check.findings import Finding, title_of, warning
from dicelang.interpreter.engine.scoring import start_of

_UNUSED = (
    "option",
    "die",
    "variable",
    "table",
    "definition",
    "ranking",
    "routine",
    "combos",
    "card",
    "choices",
    "hands",
    "deck",
)

_CHANGES = (tree.Set, tree.Reset, tree.Add, tree.Subtract, tree.Remove)


def lint(rules: Ruleset) -> list[Finding]:
    return [
        *_unused(rules),
        *_misspelt(rules),
        *_unthrown(rules),
        *_one_sided(rules),
        *_backwards(rules),
    ]


def dead_ends(rules: Ruleset) -> Iterator[Finding]:
    """What can never happen under the options in force, though it may under others."""
    if "over" not in frame.stops(rules):
        hint = "Add `game ends after 10 rounds`, or `threshold finish: score >= 100 ends the game`."
        if "rest" not in frame.stops(rules):
            hint = "No turn ever ends. Put `end turn` under an action."
        yield Finding("endless", Diagnostic(title_of(rules), "nothing ends this game", hint))
    for action in {action.span: action for action in rules.actions}.values():
        if guard := action.barred_by:
            message = f"`{action.name}` can never be played"
            yield warning(
                "never legal", action.span, message, f"Line {guard.span.line} never holds."
            )


def _unused(rules: Ruleset) -> Iterator[Finding]:
    """Only in the file itself: a variant may well leave parts of its base idle."""
    boxes = {name.name for name in rules.names if name.kind == "box" and name.uses}
    cards = {card.name for card in rules.cards if any(box.name in boxes for box in card.boxes)}
    in_use = {rules.score.name, *cards, *_kinds_in_use(rules)}
    own = [name for name in rules.names if name.span.source == rules.recipe.sources[0]]
    for name in own:
        if name.kind in _UNUSED and not name.uses and name.name not in in_use:
            like = (n.name for n in rules.names if n.kind == name.kind and n not in own)
            hint = suggest(name.name, like, "Use it in a rule, or take it out.")
            yield warning("unused", name.span, f"the {name.kind} `{name.name}` is never used", hint)


def _kinds_in_use(rules: Ruleset) -> set[str]:
    """A kind of die is in use if a rule makes a die from a face that it has: `[7]`, or `[n]`."""
    values = list(walk(*rules.inputs, *rules.starts.values()))
    if any(isinstance(each, Op) and each.operation is ops.DIE_SHOWING for each in values):
        return {die.name for die in rules.packing.kinds}
    dice = (each.value for each in values if isinstance(each, Const) and each.type is Type.DICE)
    written = (node for line in rules.declarations for node in line.walk())
    faces = {
        face.value if isinstance(face, tree.Number) else face.key
        for node in written
        if isinstance(node, tree.Pattern)
        for face in node.faces
        if isinstance(face, tree.Number | tree.Name)
    }
    kinds = {side.die.name for each in dice for side in rules.packing.each(each)}
    for face in faces:
        owners = [
            die.name
            for die in rules.packing.kinds
            if face in {*die.sides, *map(fold, die.labels.values())}
        ]
        kinds.update(owners if len(owners) == 1 else ())
    return kinds


def _misspelt(rules: Ruleset) -> Iterator[Finding]:
    """A variant's box, combo or action that was surely meant to replace one of the base's."""
    combos = [combo for group in rules.combos for combo in group.combos]
    kinds: list[Sequence[Box | Combo | Action]] = [rules.boxes, combos, rules.actions]
    for kind in kinds:
        own = {each.name: each.span for each in kind if each.span.source == rules.recipe.sources[0]}
        based = [each.name for each in kind if each.name not in own]
        for name, span in own.items():
            plurals = (
                b for b in based if fold(b).removesuffix("s") == fold(name).removesuffix("s")
            )
            if meant := next(plurals, None) or nearest(name, based, 0.92):
                message = f"`{name}` is added beside `{meant}`, and does not replace it"
                yield warning("misspelt", span, message, f"Did you mean `{meant}`?")


def _unthrown(rules: Ruleset) -> Iterator[Finding]:
    """Dice that rules ask about, but that nothing throws or gives faces to."""
    thrown, drawn = writes.thrown(rules), writes.drawn_to(rules)
    given = thrown | writes.assigned(rules) | {var for var in rules.dice if var.bag}
    parts = list(walk(*rules.inputs))
    uses = [part for part in parts if isinstance(part, Op)]
    counted = {use.args[0] for use in uses if use.operation is ops.SIZE}
    asked = {part.var for part in parts if isinstance(part, Read) and part not in counted}
    # Dice that are drawn may well matter by their kinds alone.
    by_face = (use.args[0] for use in uses if use.operation.faces_only)
    asked -= drawn - {dice.var for dice in by_face if isinstance(dice, Read)}
    if not thrown:
        given -= drawn
    for var in rules.dice:
        if (
            var.span
            and var in asked - given
            and not rules.holds_cards(var)
            and not rules.packing.faces(start_of(rules, var))
        ):
            hint = f"Until `throw {var.name}`, they show no faces and their total is 0."
            yield warning("never thrown", var.span, f"`{var.name}` is never thrown", hint)


def _backwards(rules: Ruleset) -> Iterator[Finding]:
    for node in (node for line in rules.declarations for node in line.walk()):
        match node:
            case tree.Range(low=tree.Number(value=low), high=tree.Number(value=high)) if low > high:
                hint = f"To count down, write `for each n in {high} to {low} by highest n`."
                yield warning("empty range", node.span, f"`{node.wording}` holds no numbers", hint)


def _one_sided(rules: Ruleset) -> Iterator[Finding]:
    """`on game end: add chips to score` reads as if it were for everyone, and is for one."""
    own = {fold(var.name) for var in rules.variables if var.per_player and not var.per_team}
    for line in rules.declarations:
        if isinstance(line, tree.On) and line.words[0].key in ("game", "round"):
            for node in line.walk():
                name = node.place if isinstance(node, _CHANGES) else None
                name = node.dice if isinstance(node, tree.Throw) else name
                if isinstance(name, tree.Name) and name.key in own:
                    message = f"this changes the `{name.text}` of only one player"
                    hint = (
                        f"Write `everyone's {name.text}`, or `me's {name.text}` if that is meant."
                    )
                    yield warning("one player", name.span, message, hint)
