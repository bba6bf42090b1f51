"""Prove that a number is a plain pot: one that is only added to, and then paid out once."""

from typing import NamedTuple

from dicelang.dsl.analysis.graph import FlowGraph, flow_graph
from dicelang.dsl.analysis.liveness import COMPARISONS, Live, increment
from dicelang.dsl.analysis.offers import playable
from dicelang.dsl.core import operations as ops
from dicelang.dsl.core.instructions import Set, Tell
from dicelang.dsl.core.ruleset import Ruleset
from dicelang.dsl.core.values import Choose, Const, Expr, Op, Read, Var
from dicelang.dsl.source import Span


class Pot(NamedTuple):
    """Once it holds `settled` or more, its size has no bearing on what can happen next.

    Each further point in it then adds between 0 and `pays` to the score.
    """

    settled: int
    pays: int


class _NotPlain(Exception):
    pass


def plain_pot(rules: Ruleset, live: list[Live], var: Var) -> Pot | None:
    """`live` says what matters where. Return None if the variable is not shown to be such a pot."""
    if var.per_player:
        return None
    graph, uses, pays = flow_graph(rules, playable(rules)), _Uses(var), 0
    try:
        for at in graph.reachable([0]):
            step = rules.code[at]
            if isinstance(step, Tell):
                continue
            if not isinstance(step, Set):
                uses.only_compare(*graph.inputs(at))
            elif step.var is rules.score and (slope := uses.slope(step.value)):
                if var in live[at + 1] or rules.score in live[at + 1]:
                    return None
                uses.only_compare(*step.inputs[1:])
                pays = max(pays, slope)
            elif step.var is var and var in live[at + 1]:
                if not _only_adds(step) and _is_met_again(graph, live, var, at):
                    return None
            elif step.var in live[at + 1] or step.var is rules.score:
                uses.only_compare(*step.inputs)
    except _NotPlain:
        return None
    return Pot(uses.largest + 1, pays)


def _only_adds(step: Set) -> bool:
    change = increment(step)
    is_negative = isinstance(change, Const) and change.value < 0
    adds = isinstance(step.value, Op) and step.value.operation is ops.ADD
    return adds and change is not None and not is_negative


def _is_met_again(graph: FlowGraph, live: list[Live], var: Var, at: int) -> bool:
    """Whether play can come to this instruction from a throw or decision, before it stops."""
    ends = {each for each in graph.nodes if not live[each]}
    waits = (each for each in graph.waits if var in live[each])
    return at in graph.reachable(waits, ends)


def where_it_grows(rules: Ruleset, var: Var) -> Span | None:
    """Return the first rule that works a new value of the variable out from its old one."""
    steps = (rules.code[at] for at in flow_graph(rules).writers(var))
    grows = (step for step in steps if step.authored and any(var in v.reads for v in step.inputs))
    return next((step.span for step in grows), var.span)


class _Uses:
    """Its methods raise _NotPlain. `largest` is the most that the variable is compared with."""

    def __init__(self, var: Var) -> None:
        self.var, self.largest = var, 0

    def only_compare(self, *values: Expr) -> None:
        if any(map(self.slope, values)):
            raise _NotPlain

    def slope(self, value: Expr) -> int:
        """Return the most by which a value rises with each point in a settled pot."""
        if self.var not in value.reads:
            return 0
        match value:
            case Read(var=self.var):
                return 1
            case Op(
                args=(Read(var=self.var), Const() as bound) | (Const() as bound, Read(var=self.var))
            ) if value.operation in COMPARISONS:
                self.largest = max(self.largest, bound.value)
                return 0
            case Op(operation=ops.ADD, args=(left, right)):
                return self.slope(left) + self.slope(right)
            case Op(operation=ops.MULTIPLY, args=(Const() as by, part) | (part, Const() as by)) if (
                by.value > 0
            ):
                return by.value * self.slope(part)
            case Choose(index=index, cases=cases):
                self.only_compare(index)
                return max(map(self.slope, cases))
        self.only_compare(*value.parts)
        return 0
