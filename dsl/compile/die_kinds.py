"""The kinds of dice that a game has, declared or written as `2d6`, and their faces."""

from dicelang.dsl import limits
from dicelang.dsl.compile.scope import Scope
from dicelang.dsl.core.dice import Die, Packing
from dicelang.dsl.core.values import UNKNOWN, Const, Type
from dicelang.dsl.diagnostics import mistake
from dicelang.dsl.source import fold
from dicelang.dsl.syntax import tree


def declare(scope: Scope, bits: int) -> None:
    """Dice whose faces are all names come last, so that those can be numbered past the others."""
    lines, report = scope.names.lines, scope.report
    kinds: dict[str, Die] = {}
    labels: dict[int, str] = {}

    def add(die: Die, node: tree.Node) -> None:
        with report.noting():
            if sum(len(set(kind.sides)) for kind in (*kinds.values(), die)) > limits.FACES:
                raise mistake(node.span, "these dice have too many faces together")
            kinds[die.name] = die
            for face in die.sides:
                label = die.labels.get(face, str(face))
                if fold(labels.setdefault(face, label)) != fold(label):
                    message = f"the faces `{label}` and `{labels[face]}` would both count as {face}"
                    hint = (
                        "A named face counts as one more than the highest face before it.\n"
                        "Give its die only names, or use a number in place of the name."
                    )
                    raise mistake(node.span, message, hint)

    declared = lines.each(tree.Die)
    for line in (line for line in declared if not _only_names(line)):
        with report.noting():
            add(_die(scope, line, 0), line.name)
    rules = (line for line in lines.all() if not isinstance(line, tree.Players | tree.Strategy))
    for node in (node for line in rules for node in line.walk()):
        if isinstance(node, tree.Dice) and f"d{node.sides}" not in kinds:
            add(Die(f"d{node.sides}", tuple(range(1, node.sides + 1)), {}), node)
    for line in filter(_only_names, declared):
        with report.noting():
            add(_die(scope, line, max(0, *labels, 0)), line.name)
    pack = scope.program.packing = Packing(list(kinds.values()), bits)
    for line in declared:
        die = kinds.get(line.name.text)
        with report.noting():
            one = Const(Type.DICE, pack.unit(die)) if die else UNKNOWN
            scope.names.declare("die", line.name, line, one)


def _only_names(line: tree.Die) -> bool:
    return isinstance(line.faces, tuple) and all(isinstance(f, tree.Name) for f in line.faces)


def _die(scope: Scope, line: tree.Die, taken: int) -> Die:
    """A new name counts one more than the highest face before it, and than `taken`."""
    names, sides, labels = scope.names, list[int](), dict[int, str]()
    if isinstance(line.faces, tree.Range):
        span, low, high = (
            line.faces.span,
            scope.number(line.faces.low),
            scope.number(line.faces.high),
        )
        sides = list(range(low, min(high, low + limits.FACES) + 1))
    else:
        span = tree.across(line.faces)
        for face in line.faces:
            if isinstance(face, tree.Number):
                sides.append(face.value)
                continue
            old = names.meanings.get(face.key)
            if isinstance(old, Const) and old.type is Type.FACE:
                sides.append(old.value)
            else:
                sides.append(max([taken, *sides]) + 1)
                names.declare("face", face, line, Const(Type.FACE, sides[-1]))
            labels[sides[-1]] = names.values[face.key].name
    if not 1 <= len(sides) <= limits.FACES:
        raise mistake(span, f"a die has 1 to {limits.FACES} faces")
    if max(map(abs, sides)) > limits.FACE:
        raise mistake(span, f"a face is a number from -{limits.FACE} to {limits.FACE}")
    return Die(line.name.text, tuple(sides), labels)
