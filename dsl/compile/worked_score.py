"""A score that is worked out. It is kept as any score is, and set afresh whenever it may change."""

from dicelang.dsl.compile import seating
from dicelang.dsl.compile.places import name_in
from dicelang.dsl.compile.writer import Writer
from dicelang.dsl.core.instructions import Set, written
from dicelang.dsl.core.values import ME, MYSELF, Read, Type, walk
from dicelang.dsl.diagnostics import mistake
from dicelang.dsl.syntax import tree

_WORKED_OUT = "`score` is worked out by the `score is` line, so nothing else can change it"


def declare(writer: Writer) -> None:
    lines = writer.names.lines
    if not (line := lines.single(tree.ScoreIs)):
        return
    value = writer.top.value(line.value, Type.NUMBER)
    if writer.program.score in value.reads:
        raise mistake(line.value.span, "the score cannot be worked out from itself")
    for node in lines.walk():
        if isinstance(node, tree.Bonus) or "score" in map(name_in, tree.targets(node)):
            writer.report.note(node.span, _WORKED_OUT, "Keep these points in another variable.")
    writer.worked_score = value


def refresh(writer: Writer, since: int) -> None:
    """Set the scores again, if an instruction from `since` on changes what they come from."""
    value, line = writer.worked_score, writer.names.lines.single(tree.ScoreIs)
    if value is None or line is None:
        return
    sources = value.reads - {ME}
    steps = writer.code.instructions[since:]
    changes = [step for step in steps if not sources.isdisjoint(written(step))]
    if since and not changes:
        return
    reads = (part for part in walk(value) if isinstance(part, Read) and part.var.per_player)
    is_own = all(part.who is MYSELF for part in reads)
    if since and is_own and all(isinstance(s, Set) and s.who is MYSELF for s in changes):
        writer.set(writer.program.score, value, line.span)
        return
    with writer.each(seating.table(writer.program), line.span) as who:
        theirs = writer.top.of(who).value(line.value, Type.NUMBER)
        writer.code.emit(Set(line.span, writer.program.score, who, theirs))
