"""Declare what a game keeps track of: variables, and tables of them."""

from itertools import product
from math import prod
from typing import Any

from dicelang.dsl import limits
from dicelang.dsl.compile import stacks, tables
from dicelang.dsl.compile.places import name_in
from dicelang.dsl.compile.scope import Scope
from dicelang.dsl.compile.types import fits
from dicelang.dsl.core import operations as ops
from dicelang.dsl.core.ruleset import Axis, Table
from dicelang.dsl.core.values import PLAYING, Const, Expr, Op, Type, Var, walk
from dicelang.dsl.diagnostics import mistake
from dicelang.dsl.syntax import tree


def declare(scope: Scope, line: tree.Variable) -> None:
    name, program = line.name, scope.program
    wholes = [i.among.among if isinstance(i.among, tree.Filter) else i.among for i in line.indexes]
    pairs = zip(line.indexes, wholes, strict=True)
    axes = tuple(tables.axis(scope, index.member.text, whole) for index, whole in pairs)
    if isinstance(line.start, tree.Stack):
        if axes:
            raise mistake(tree.across(line.indexes), "a table cannot hold stacks", "Name each one.")
        axes = (stacks.layout(scope, line.start)[0],)
    if len(axes) > 2 or prod(len(axis.members) for axis in axes) > limits.CELLS:
        hint = f"The limit is {limits.CELLS} entries, and two `for each`."
        scope.report.note(tree.across(line.indexes), "this table is too large", hint)
        axes = axes[:1]
    cells = []
    for keys in product(*(axis.members for axis in axes)):
        own = zip(line.indexes, axes, keys, strict=False)
        inner = scope.bind({i.member.key: Const(a.type, key) for i, a, key in own})
        start = _start(inner, line)
        words = ", ".join(_spelt(scope, *each) for each in zip(axes, keys, strict=True))
        cells.append(_variable(scope, line, f"{name.text}({words})" if axes else name.text, start))
        only = (index.among for index in line.indexes if isinstance(index.among, tree.Filter))
        cells[-1].hole = not all(inner.constant(each.condition, Type.TRUTH).value for each in only)
    var = cells[0]
    if axes:
        is_stack = isinstance(line.start, tree.Stack)
        table = Table(name.text, _label(scope, line), axes, tuple(cells), is_stack)
        scope.names.declare("table", name, line, table)
    else:
        var.label = _label(scope, line)
        scope.names.declare("variable", name, line, var)
    if name.key == "score":
        program.score = var
        if axes or not var.per_player or not fits(var.type, Type.NUMBER) or var.type is Type.FACE:
            hint = "Write `player has score = 0`, or give this another name."
            raise mistake(name.span, "`score` is a number that each player has", hint)
        if var.seen:
            hint = "Keep secret points under another name, and write `winner has highest` that."
            raise mistake(name.span, "everyone can always see `score`", hint)


def fold_constants(scope: Scope) -> None:
    """Make each open variable that no statement changes read as the constant that it starts as."""
    program, names = scope.program, scope.names
    changed = {name_in(place) for node in names.lines.walk() for place in _targets(node)}
    for key, var in names.meanings.items():
        if isinstance(var, Var) and var.declared and key not in changed and key != "score":
            start = program.starts[var]
            if isinstance(start, Const) and var.type is not Type.DICE and not var.seen:
                program.constants[var] = start


def _targets(line: tree.Node) -> tuple[tree.Value, ...]:
    return (line.place,) if isinstance(line, tree.Show) else tree.targets(line)


def _spelt(scope: Scope, axis: Axis, member: int) -> str:
    program = scope.program
    if axis.type is Type.WORD:
        return program.words[member]
    if axis.type is Type.BOX:
        return program.boxes[member].box.name
    named = (die.labels[member] for die in program.packing.kinds if member in die.labels)
    return next(named, str(member)) if axis.type is Type.FACE else str(member)


def _start(scope: Scope, line: tree.Variable) -> Expr:
    start, span = scope.value(line.start), line.start.span
    if start.reads - {PLAYING}:
        hook = f"on {line.owner if line.owner in ('round', 'turn') else 'game'} start"
        hint = f"Give it a plain start, and `set {line.name.text} to ...` under `{hook}`."
        scope.report.note(span, "a starting value cannot depend on play", hint)
    elif start.type is Type.EMPTY:
        hint = "Write `0d6` for no dice, `{}` for no numbers, or `everyone - everyone`."
        scope.report.note(span, "it is not clear what this will hold", hint)
    elif not start.reads and any(isinstance(part, Op) for part in walk(start)):
        scope.report.note(span, "this has no answer, or is too large")
    return start


def _label(scope: Scope, line: tree.Variable) -> str | None:
    label: str | None = line.name.text.replace("_", " ")
    for trait in line.traits:
        if isinstance(trait, tree.NotShown):
            return None
        if isinstance(trait, tree.ShownAs):
            with scope.report.noting():
                shown = not trait.condition or scope.constant(trait.condition, Type.TRUTH).value
                label = trait.label.text if shown else None
    return label


def _variable(scope: Scope, line: tree.Variable, name: str, start: Expr) -> Var:
    program, lines, own = scope.program, scope.names.lines, line.owner in ("player", "team")
    traits = {type(trait): trait for trait in line.traits}
    with scope.report.noting():
        _check_traits(scope, line, traits)
    kind = Type.UNKNOWN if start.type is Type.EMPTY else start.type
    where: dict[str, Any] = {
        "scope": "round" if tree.ResetEachRound in traits else "game" if own else line.owner,
        "per_player": own,
        "per_team": line.owner == "team",
    }
    seen = None
    if _is_secret(line):
        seen = program.variable(f"who saw {name}", Type.PLAYERS, Const(Type.PLAYERS, 0), **where)
    bag = kind is Type.DICE and any(name_in(draw.bag) == line.name.key for draw in lines.draws)
    # Once dice are drawn unseen, their kinds are a secret wherever they may be moved.
    targets = (lines.values.get(name_in(draw.target)) for draw in lines.draws)
    unseen_draws = any(isinstance(each, tree.Variable) and _is_secret(each) for each in targets)
    return program.variable(
        name,
        kind,
        program.op(ops.UNTHROWN, Type.DICE, start) if bag else start,
        seen=seen,
        seen_by_owner=tree.SeenByOwner in traits,
        conceals="all" if kind is not Type.DICE else "kinds" if bag or unseen_draws else "faces",
        bag=bag,
        span=line.name.span,
        declared=True,
        **where,
    )


def _is_secret(line: tree.Variable) -> bool:
    return any(isinstance(trait, tree.Hidden | tree.SeenByOwner) for trait in line.traits)


def _check_traits(
    scope: Scope, line: tree.Variable, traits: dict[type[tree.Trait], tree.Trait]
) -> None:
    if line.owner == "team" and not scope.names.lines.single(tree.Teams):
        raise mistake(line.span, "this game has no teams", "Add a line such as `teams of 2`.")
    if (trait := traits.get(tree.SeenByOwner)) and line.owner in ("game", "round"):
        hint = "Write `hidden`, and use `show ... to me`."
        raise mistake(trait.span, f"what the {line.owner} has, has no owner", hint)
    if (trait := traits.get(tree.ResetEachRound)) and line.owner not in ("player", "team"):
        raise mistake(trait.span, "this is for `player has`", "Write `round has` instead.")
