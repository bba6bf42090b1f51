"""The sections on what scores: boxes and combos, with examples worked out by the engine."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations

from dicelang.dsl.compile.hands import condition_of
from dicelang.dsl.core.ruleset import Box, Card, Combos
from dicelang.dsl.core.values import ME, Const, Expr, Type, Var
from dicelang.dsl.diagnostics import DicelangError, listed
from dicelang.dsl.syntax import tree
from dicelang.interpreter.engine.scoring import Keeps, box_table, combo_examples, full_hand
from dicelang.interpreter.engine.spelling import spaced
from dicelang.interpreter.sheet import thresholds
from dicelang.interpreter.sheet.clauses import Words
from dicelang.interpreter.sheet.data import Section, Table
from dicelang.interpreter.sheet.english import Precedence, capital, in_words, sentence, times
from dicelang.interpreter.sheet.nodes import NOWHERE, Said, bare, is_number, is_truth, uses_letters
from dicelang.interpreter.sheet.values import Context

_SIZE = Said(NOWHERE, "the number of its dice", Type.NUMBER)
_AT_FIRST = "The examples are for the first throw of a game."
_SPLITTING = (
    "A group of dice scores only if it can be split into these combinations with no die left over."
    " Add up its combinations; the split that scores most counts."
)
_OR_MORE = " A combination with “or more” takes every die of its face in the group."
_GRID = 12  # the most faces, and the most sizes, in a table of like dice


def scoring(words: Words) -> Iterator[Section]:
    rules, lines = words.things.rules, words.things
    for card, line in zip(rules.cards, lines.each(tree.Categories), strict=True):
        title = f"The {spaced(card.name)} boxes" if rules.cards[1:] else "The boxes"
        yield _card(words, card, line, title)
    for group, own in zip(rules.combos, lines.each(tree.Combos), strict=True):
        title = (
            f"What scores: the “{spaced(group.name)}” table" if rules.combos[1:] else "What scores"
        )
        yield _combos(words, group, own, title)
    yield from (_hands(words, each) for each in lines.each(tree.Hands))
    yield from (_deck(words, each) for each in lines.each(tree.Cards))
    if worked := lines.single(tree.ScoreIs):
        value = words.phrase(words.live.rewrite(worked.value, Context()))
        made = f"at any moment, {words.variable('score')} is {value}"
        yield Section("Your score", (sentence(words.live.sentence(worked) or made),))
    bonuses = thresholds.in_force(words.live, tree.Bonus)
    yield Section(
        "Bonuses", tuple(s for line in bonuses for s in thresholds.sentences(words, line))
    )


def _reads_more(value: Expr, dice: Var) -> bool:
    return bool(value.reads - {dice, ME})


def _example(words: Words, dice: int, points: int) -> str:
    sides = words.things.rules.packing.each(dice)
    faces = (spaced(words.things.speller.side(side, sides)).replace(":", " ") for side in sides)
    return f"{' '.join(faces)} is {points:,}"


def _worth(words: Words, node: tree.Value) -> str:
    """A value that is 0 unless its condition holds is said without that `otherwise`."""
    node = bare(node)
    if isinstance(node, tree.Conditional) and is_number(node.otherwise, 0):
        value = words.phrase(node.value)
        if value.precedence >= Precedence.COMMAS:
            return f"if {words.tight(node.condition, True, Precedence.COMMAS)}: {value}"
        return f"{value}{',' * (' ' in value.text)} if {words.clause(node.condition)}"
    return words.phrase(node).text


# ---- Hands and cards


def _hands(words: Words, line: tree.Hands) -> Section:
    rewrite, rows = words.live.rewrite, []
    start = Context().bind({line.dice.key: Said(NOWHERE, "the dice", Type.DICE)})
    for hand in line.best_first:
        condition, at = rewrite.condition(condition_of(line, hand.condition), start)
        dice = "anything else" if is_truth(condition, True) else words.clause(condition).text
        dice = words.live.sentence(hand) or dice.removeprefix("the dice include ")
        pay, tie = (
            words.phrase(rewrite(v, at)).text if v else "" for v in (hand.pay, hand.tie_break)
        )
        rows.append(tuple(map(capital, (spaced(hand.name.text), dice, pay, tie))))
    about = "The best hand is at the top. Dice count as the first hand that they fit."
    about = words.live.sentence(line) or about
    table = Table(("Hand", "Dice", "Pays", "Among these, higher by"), tuple(rows))
    return Section(f"The {words.hand(line.name.key)}s", (sentence(about),), tables=(table,))


def _deck(words: Words, line: tree.Cards) -> Section:
    rows, numbers = [], [capital(spaced(name.text)) for name in line.numbers or ()]
    dice = (die for die in words.things.rules.packing.kinds if die.deck == line.name.text)
    for card, die in zip(line.body, dice, strict=True):
        values = [words.noun(words.live.rewrite(each, Context())) for each in card.values]
        text = die.about.partition(": ")[2] if numbers else die.about
        rows.append((capital(spaced(die.name)), str(die.copies), *values, text))
    table = Table(("Card", "Copies", *numbers, "Text"), tuple(rows))
    own = words.live.sentence(line)
    title = f"The {spaced(line.name.text)} cards"
    return Section(title, (sentence(own),) if own else (), tables=(table,))


# ---- Boxes


def _card(words: Words, card: Card, line: tree.Categories, title: str) -> Section:
    live = words.live
    try:
        throws = box_table(live.rules, card)
    except DicelangError:
        throws = {}
    rows, lettered, varying = [], False, False
    for box in (box for box in card.boxes if box.column == card.boxes[0].column):
        own, at = _line_of(words, line, box)
        worth, said = live.rewrite(own.worth, at), live.sentence(own)
        if said == "":
            continue
        rule = said or _worth(words, worth)
        if not said and (wild := live.rewrite.wild(own.wild, at)):
            rule += f"; {words.wild(wild)}"
        lettered |= (
            not said
            and isinstance(plain := bare(worth), tree.Conditional)
            and uses_letters(plain.condition, [plain.value])
        )
        hits = [hit for hit in throws.get(box, ()) if hit[0]]
        most = max((points for points, _, _ in hits), default=0)
        good = [hit for hit in hits if hit[0] * 2 >= most] or hits
        example = "".join(_example(words, dice, n) for n, dice, _ in good[len(good) // 2 :][:1])
        varies = _reads_more(box.worth, card.dice)
        varying |= varies and bool(example)
        names = [box.row, *(() if box.column else box.aliases)]
        name = capital(" or ".join(map(spaced, names)))
        rows.append((name, capital(rule), example, f"{most:,}" * bool(hits and not varies)))
    notes = ["Where the dice fit a box in several ways, the best counts."] * lettered
    notes += [_AT_FIRST] * varying
    own_words = live.sentence(line)
    about = _layout(words, card, line) if own_words is None else sentence(own_words)
    table = Table(("Box", "Scores", "For example", "Most"), tuple(rows))
    return Section(title, (about,) if about else (), tables=(table,), notes=tuple(notes))


def _line_of(words: Words, card: tree.Categories, box: Box) -> tuple[tree.Box, Context]:
    """The box's line; and on a line of several, its own number."""
    line = next(each for each in card.body if any(name.span == box.span for name in each.names))
    if not line.each:
        return line, Context()
    spans = [name.span for name in line.names if isinstance(name, tree.Name)]
    low = words.things.lowered(line.each.low)
    assert isinstance(low, Const)
    face = low.value + spans.index(box.span)
    label = words.things.speller.word(low.type, face)
    number = tree.Number(NOWHERE, face) if label == str(face) else tree.Name(NOWHERE, label)
    return line, Context().bind({line.each.member.key: number})


def _layout(words: Words, card: Card, line: tree.Categories) -> str:
    first, rewrite = card.boxes[0], words.live.rewrite
    text = f"Each player can fill each box {times(len(first.entries) or 1)}"
    columns = []
    for part in line.layout:
        if isinstance(part, tree.Column):
            factor = rewrite(part.factor, Context()) if part.factor else None
            more = (
                f" at {words.noun(factor)} times the score"
                if factor and not is_number(factor, 1)
                else ""
            )
            columns.append(spaced(part.name.text) + more)
    if columns:
        text += f" in each of {in_words(len(columns))} columns: {listed(columns, 'and')}"
        text += f". The examples are for the {spaced(first.column or '')} column"
    text += ". A box whose condition is not met is worth 0."
    for part in line.layout:
        if isinstance(part, tree.Wild) and (wild := rewrite.wild(part, Context())):
            own = ", unless a box names its own wild face" * any(box.wild for box in line.body)
            text += f" {sentence(words.wild(wild) + own)}"
    return text


# ---- Combos


def _combos(words: Words, group: Combos, line: tree.Combos, title: str) -> Section:
    live, rows, grids, varying = words.live, [], [], False
    middling: list[int] = []
    for combo in line.body:
        said, worths = live.sentence(combo), _worths(words, combo)
        if said == "" or all(is_number(worth, 0) for worth in worths):
            continue
        try:
            hits = combo_examples(live.rules, group, combo.name.text)
        except DicelangError:
            hits = []
        own = (each for each in group.combos if each.name == combo.name.text)
        varies = any(_reads_more(each.points, group.dice) for each in own)
        varying |= varies and bool(hits)
        name = capital(spaced(combo.name.text))
        if not said and not varies and (grid := _grid(words, name, hits)):
            grids.append(grid)
            said = "as in the table below"
        # Letters may have other words in each of its patterns.
        said = said or "; or in the next case, ".join(
            dict.fromkeys(_worth(words, w) for w in worths)
        )
        middling += [dice for _, dice in hits[len(hits) // 2 :][:1]]
        shown = hits[len(hits) // 2 :][:1] if len(hits) > len(combo.patterns) else []
        example = "".join(_example(words, dice, points) for points, dice in shown)
        rows.append((name, capital(_dice_of(words, combo)), capital(said), example))
    about = live.sentence(line)
    if about is None:
        endless = any(pattern.more for combo in line.body for pattern in combo.patterns)
        about = _SPLITTING + _OR_MORE * endless
    table = Table(("Combination", "Dice", "Scores", "For example"), tuple(rows))
    notes = (*_split(words, group, middling), *[_AT_FIRST] * varying)
    return Section(title, (sentence(about),) if about else (), (), (table, *grids), notes)


def _split(words: Words, group: Combos, hands: Sequence[int]) -> Iterator[str]:
    """An example of dice that make two combos, if some throw can."""
    rules, pack = words.things.rules, words.things.rules.packing
    keeps, room = Keeps(rules, group), full_hand(rules, group.dice)
    for first, second in reversed(list(combinations(hands, 2))):
        size = len(pack.each(first)) + len(pack.each(second))
        if size <= len(pack.each(room)) and pack.holds(room, pack.unthrown(first + second)):
            parts = keeps.why(first + second).partition(" = ")[0].split(" + ")
            if len(parts) > 1:
                each = listed((f"{int(part.rpartition(' ')[2]):,}" for part in parts), "and")
                example = _example(words, first + second, keeps.ask("points", first + second))
                yield f"For example, {example}, made of {each}."
                return


def _worths(words: Words, line: tree.Combo) -> list[tree.Value]:
    """What it scores, for each of its patterns."""
    rewrite, start = words.live.rewrite, Context().bind({"size": _SIZE})
    contexts = [rewrite.pattern(each, start)[1] for each in line.patterns] or [start]
    return [rewrite(line.points, at) for at in contexts]


def _dice_of(words: Words, line: tree.Combo) -> str:
    rewrite = words.live.rewrite
    patterns = (rewrite.pattern(each, Context())[0] for each in line.patterns)
    shapes = [words.shape(each) for each in patterns if isinstance(each, tree.Pattern)]
    dice = ", or ".join(shapes) or "a whole throw in which nothing else scores"
    wild = rewrite.wild(line.wild, Context())
    return f"{dice}; {words.wild(wild)}" if wild else dice


def _grid(words: Words, name: str, hits: Sequence[tuple[int, int]]) -> Table | None:
    """Like dice, whose points depend on their face or number, are clearest as a table."""
    rules, speller = words.things.rules, words.things.speller
    hands = [(Counter(rules.packing.faces(dice)), points) for points, dice in hits]
    if len({points for _, points in hands}) < 3 or any(len(faces) > 1 for faces, _ in hands):
        return None
    cells = {faces.most_common()[0]: points for faces, points in hands}
    faces, sizes = (sorted(set(each)) for each in zip(*cells, strict=True))
    if len(cells) < len(hands) or max(len(faces), len(sizes)) > _GRID:
        return None
    heading = (name, *(f"{speller.word(Type.FACE, face)}s" for face in faces))
    rows = [
        (
            f"{capital(in_words(size))} of them",
            *(f"{cells.get((face, size), 0):,}" for face in faces),
        )
        for size in sizes
    ]
    return Table(heading, tuple(rows))
