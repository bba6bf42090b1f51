"""The section on setting up: players, seats, dice, and all that is kept track of."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from dicelang.dsl import limits
from dicelang.dsl.core.dice import Die
from dicelang.dsl.core.ruleset import Ruleset
from dicelang.dsl.core.values import MEMBER, NOBODY, Const, Type, members
from dicelang.dsl.diagnostics import listed
from dicelang.dsl.source import fold
from dicelang.dsl.syntax import tree
from dicelang.interpreter.engine.spelling import spaced
from dicelang.interpreter.sheet import pad
from dicelang.interpreter.sheet.clauses import Words
from dicelang.interpreter.sheet.data import Section, Table
from dicelang.interpreter.sheet.english import capital, in_words, is_plural, sentence
from dicelang.interpreter.sheet.nodes import NOWHERE, Said, bare, within
from dicelang.interpreter.sheet.specialised import SpecialisedRules
from dicelang.interpreter.sheet.values import Context

_EACH_PLAYER = Said(NOWHERE, "each player", Type.PLAYER)
_MOST_FACES = 12  # that are listed one by one
_WHEN = {"game": "To begin", "round": "For each round", "turn": "For each turn"}
_ADDING_UP = ("total", "highest", "lowest", "run", "digits", "top", "bottom", "kickers")


def seats(rules: Ruleset) -> str:
    """How many can play: `2 to 6`."""
    sizes = rules.seating.sizes
    if sizes.step > 1 and len(sizes) > 1:
        return (
            listed(map(str, sizes))
            if len(sizes) < 5
            else f"{sizes[0]}, {sizes[1]}, {sizes[2]} or more in steps of {sizes.step}"
        )
    if sizes[-1] == limits.PLAYERS and len(sizes) > 1:
        return f"{sizes[0]} or more"
    return f"{sizes[0]} to {sizes[-1]}" if len(sizes) > 1 else str(sizes[0])


def setting_up(words: Words) -> Section:
    live, things = words.live, words.things

    def own_or(line: tree.Line | None, made: str) -> str:
        own = live.sentence(line)
        return made if own is None else sentence(own)

    paragraphs = [
        own_or(things.single(tree.Teams), _teams(things.rules)),
        own_or(things.single(tree.Players), _order_of_play(things.rules)),
        own_or(things.single(tree.OpenRounds), _rounds(words)),
        own_or(things.single(tree.SitOut), _sitting_out(words)),
    ]
    for die in things.rules.packing.thrown_kinds:
        paragraphs.append(own_or(things.lines.get(fold(die.name)), _die(words, die)))
    for line in (*things.each(tree.Choices), *things.each(tree.Option)):
        paragraphs.append(own_or(line, ""))
    tables = []
    for table in things.each(tree.Table):
        paragraphs.append(own_or(table, ""))
        tables += [_table(words, table)] * (live.sentence(table) is None)
    tables += (pictures := pad.grids(things))
    kept = tuple(filter(None, [*paragraphs, *_starts(words)]))
    notes: tuple[str, ...] = ()
    if pictures:
        has_holes = any(cell.hole for table in things.rules.tables for cell in table.cells)
        notes += ("An empty square counts as 0." + " A dash marks a gap." * has_holes,)
    secrets = (line for line in things.each(tree.Variable) if things.variables[line.name.key].seen)
    if live.has(tree.Show) and any(live.sentence(line) is None for line in secrets):
        notes += ("A secret that has been shown is hidden again when it is thrown or changed.",)
    return Section("Setting up", kept, (), tuple(tables), notes)


def _teams(rules: Ruleset) -> str:
    teams = rules.seating.teams
    if not teams:
        return ""
    form = (
        f"teams of {in_words(teams.step)}" if teams.size else f"{in_words(teams.step)} equal teams"
    )
    apart = "opposite each other" if teams.size == 2 else "evenly spaced round the table"
    return f"Form {form}. Partners sit {'side by side' if teams.together else apart}."


def _order_of_play(rules: Ruleset) -> str:
    seating = rules.seating
    if seating.most == 1:
        return ""
    count, sides = seating.opener
    has_plain_dice = [die.name for die in rules.packing.thrown_kinds] == ["d6"]
    kind = f"{sides}-sided " if sides != 6 else "ordinary " * (not has_plain_dice)
    dice = f"{in_words(count)} {kind}{'die' if count == 1 else 'dice'}"
    best = "highest" if seating.highest_starts else "lowest"
    if count > 1:
        best += " number, reading the dice from high to low," if seating.by_digits else " total"
    way = "clockwise" if seating.clockwise else "anticlockwise"
    return (
        f"Each player throws {dice}, and the {best} starts; those who tie throw again."
        f" Play goes {way}."
    )


def _rounds(words: Words) -> str:
    live, rules = words.live, words.things.rules
    ends = [line for line in live.statements() if isinstance(line, tree.EndRound)]
    if rules.open_rounds:
        text = "In a round, turns go on round the table until a rule ends the round."
    elif (
        rules.counts_rounds
        or rules.rounds
        or ends
        or any(v.scope == "round" and v.span for v in rules.variables)
    ):
        text = "A round is one turn for each player."
        if any(isinstance(line, tree.EndTurn) and line.who for line in live.statements()):
            text = "A round lasts until all have had a turn and no rule has named who goes next."
    else:
        return ""
    if rules.open_rounds and any(not end.who for end in ends):
        text += " Unless a rule says who starts the next, the turn passes on as usual."
    return text


def _sitting_out(words: Words) -> str:
    if not (line := words.things.single(tree.SitOut)):
        return ""
    condition = words.clause(words.live.rewrite(line.condition, Context()))
    return (
        f"You sit out while {condition}. Then you have no turns and are left out when players are"
        " compared, but you are still in the game. If all would sit out, nobody does."
    )


def _die(words: Words, die: Die) -> str:
    kinds, sides = words.things.rules.packing.thrown_kinds, list(die.sides)
    subject = "Each die" if len(kinds) == 1 else f"Each {spaced(die.name)} die"
    if not die.labels and sides == list(range(sides[0], sides[-1] + 1)):
        ordinary = sides == [1, 2, 3, 4, 5, 6] if len(kinds) == 1 else die.name == f"d{len(sides)}"
        return "" if ordinary else f"{subject} is numbered from {sides[0]} to {sides[-1]}."
    faces = listed((spaced(die.labels.get(side, str(side))) for side in sides), "and")
    text = f"{subject} has {in_words(len(sides))} face{'s' * (len(sides) > 1)}: {faces}."
    line = words.things.lines.get(fold(die.name))
    marked = [each for each in within([line] if line else []) if isinstance(each, tree.MarkedFace)]
    counts = Counter(spaced(die.labels.get(side, str(side))) for side in sides)
    if any(face.weight for face in marked):
        faces = listed((f"{face} {count:,}" for face, count in counts.items()), "and")
        text = f"{subject} is uneven. Of {len(sides):,} throws, so many show each face: {faces}."
    elif len(sides) > _MOST_FACES:
        faces = listed((f"{face} on {in_words(count)}" for face, count in counts.items()), "and")
        text = f"{subject} has {len(sides)} faces: {faces}."
    if worths := [f"{spaced(f.face.wording)} counts as {f.worth.value}" for f in marked if f.worth]:
        return f"{text} In a total, {listed(worths, 'and')}."
    calls = (n for n in within(words.things.rules.declarations) if isinstance(n, tree.Call))
    as_numbers = (n for n in calls if n.name.key in _ADDING_UP and not _is_of_two_numbers(n))
    if die.labels and any(as_numbers):
        worth = (f"{spaced(label)} counts as {face}" for face, label in die.labels.items())
        text += f" As numbers, {listed(worth, 'and')}."
    return text


def _is_of_two_numbers(call: tree.Call) -> bool:
    return call.name.key in ("highest", "lowest") and len(call.arguments) == 2


def _table(words: Words, line: tree.Table) -> Table:
    things, rewrite = words.things, words.live.rewrite
    among = bare(rewrite(line.among, Context()))
    kind, whole = things.member_type(among), things.lowered(line.among)
    kind = MEMBER.get(whole.type, kind) if whole else kind
    possible = members(whole.value if isinstance(whole, Const) else 0)
    keys = [things.speller.phrase(kind, each) for each in possible]
    if isinstance(among, tree.SetOf):
        keys = [
            words.noun(each).removeprefix("the ").removesuffix(" box") for each in among.members
        ]
    values = [words.noun(rewrite(each, Context())) for each in line.values]
    name = capital(spaced(line.name.text))
    if isinstance(among, tree.Range) and kind is Type.NUMBER:
        runs = [list(run) for _, run in groupby(zip(keys, values, strict=False), itemgetter(1))]
        keys = [" to ".join(dict.fromkeys([run[0][0], run[-1][0]])) for run in runs]
        values = [run[0][1] for run in runs]
    if sum(max(len(key), len(value)) + 2 for key, value in zip(keys, values, strict=False)) < 60:
        return Table(("For", *keys), ((name, *values),))
    return Table(("For", name), tuple(zip(keys, values, strict=False)))


def _starts(words: Words) -> Iterator[str]:
    """What starts the game at 0 or empty goes without saying; later it is said to be cleared."""
    live, things = words.live, words.things
    for scope, when in _WHEN.items():
        clauses: list[str] = []
        sentences, cleared = list[str](), list[str]()
        for line in things.each(tree.Variable):
            key, own, var = line.name.key, live.sentence(line), things.variables[line.name.key]
            if var.scope != scope or _is_idle(live, key):
                continue
            if key == "score" and things.single(tree.ScoreIs):
                continue
            if own is not None:
                sentences.append(sentence(own))
            elif _is_blank(words, line) and not var.seen:
                cleared.append(
                    words.variable(key, _EACH_PLAYER).replace("player's team's", "team's")
                )
            elif var.seen or not (key == words.only_dice and _is_all_equipment(words)):
                text = _start(words, line)
                (sentences if text.endswith(".") else clauses).append(text)
        if cleared and scope != "game":
            many = len(cleared) > 1 or is_plural(cleared[0])
            clauses.append(f"{listed(cleared, 'and')} {'are' if many else 'is'} cleared")
        made = f"{'; '.join(clauses)}." * bool(clauses)
        if text := " ".join(filter(None, [made, *sentences])):
            yield f"{when}: {text}"


def _is_all_equipment(words: Words) -> bool:
    """Whether the opening's `with five dice` says all: it does not if they are of several kinds."""
    return bool(equipment(words)) and len(words.things.rules.packing.thrown_kinds) == 1


def _is_blank(words: Words, line: tree.Variable) -> bool:
    if isinstance(line.start, tree.Stack | tree.Deck):
        return isinstance(line.start, tree.Stack) or line.start.word == "no"
    start = words.things.lowered(line.start)
    if not isinstance(start, Const) or start.type in (Type.WORD, Type.BOX, Type.FACE):
        return False
    return start.value == (NOBODY if start.type is Type.PLAYER else 0)


def _is_idle(live: SpecialisedRules, key: str) -> bool:
    """Whether the options leave no rule that needs this variable."""
    return key in live.rewrite.settled or not (key == "score" or live.things.declared[key].uses)


def _start(words: Words, line: tree.Variable) -> str:
    """A clause; or whole sentences, for a secret."""
    things, at, each = words.things, Context(), []
    for index in line.indexes:
        among = words.live.rewrite(index.among, at)
        member = at.point(index.member, things.member_type(among))
        each.append(words.each(among, words.member(member)))
        at = at.bind({index.member.key: member})
    text = _has(words, line.name, words.live.rewrite(line.start, at))
    text = f"for {' and '.join(each)}, {text}" if each else text
    var = things.variables[line.name.key]
    them = "them" if var.type is Type.DICE else "it"
    if var.seen_by_owner:
        owner = "team" if var.per_team else "owner" if var.per_player else "player whose turn it is"
        return f"{sentence(text)} Only the {owner} may look at {them}, until a rule shows {them}."
    return f"{sentence(text)} Nobody may look at {them} until a rule says so." if var.seen else text


def _has(words: Words, name: tree.Name, start: tree.Value) -> str:
    var = words.things.variables[name.key]
    noun = words.variable(name.key, _EACH_PLAYER).replace("player's team's", "team's")
    if var.type is Type.TRUTH:
        if isinstance(start, tree.Truth):
            return f"{noun} is {'on' if start.value else 'off'}"
        return f"{noun} is on if {words.clause(start)}"
    if isinstance(start, tree.Stack):
        return f"{noun} is empty"
    if words.things.holds_cards(name):
        return f"{noun} {'start as' if words.is_many(name) else 'holds'} {words.phrase(start)}"
    if var.type is Type.DICE:
        dice = words.holding(name, start).replace(" as your dice in hand", " in hand")
        if var.per_player:
            whose = "team" if var.per_team else "player"
            return f"each {whose} has {dice.replace('your ', 'their ')}"
        return f"there {'is' if dice.startswith('one ') else 'are'} {dice}"
    value = words.phrase(start).text
    if (stock := words.stock(name.key)) and value != "1":
        return f"each player has {'no' if value == '0' else value} {stock}"
    if value == "none":
        return f"{noun} {'are none' if words.is_many(name) else 'is empty'}"
    return f"{noun} {'are' if words.is_many(name) else 'is'} {value}"


def equipment(words: Words) -> str:
    """`, with six dice`, where all the dice start in one place and no rule brings in more."""
    things, live = words.things, words.live
    places = [key for key, var in things.variables.items() if var.type is Type.DICE]
    places = [key for key in places if not things.rules.holds_cards(things.variables[key])]
    lines = [line for key in places if isinstance(line := things.lines[key], tree.Variable)]
    starts = [things.constant(line.start) for line in lines]
    held = [
        (line, start.value)
        for line, start in zip(lines, starts, strict=True)
        if start and start.value
    ]
    changes = [change for key in places for change in live.changes(key)]
    grows = any(isinstance(n, tree.Set | tree.Add | tree.Again) for n in within(changes))
    if len(held) != 1 or None in starts or grows or held[0][0].indexes:
        return ""
    count, var = len(things.rules.packing.each(held[0][1])), things.variables[held[0][0].name.key]
    return f", with {in_words(count)} {'die' if count == 1 else 'dice'}" + " each" * var.per_player
