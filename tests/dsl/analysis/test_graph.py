"""The flow graph is checked against the textbook definitions, on programs of random jumps."""

import random
from dataclasses import replace

import pytest

from dicelang.dsl.analysis.facts import Unknown, fact
from dicelang.dsl.analysis.graph import FlowGraph, flow_graph
from dicelang.dsl.analysis.worklist import fixed_point
from dicelang.dsl.core.instructions import Branch, Mark
from dicelang.dsl.core.values import NO
from support import rules_of


def jumps(*targets):
    """A program in which each instruction jumps to its targets, and the last is the end."""
    return FlowGraph([*(Branch(None, NO, tuple(to), 0) for to in targets), Mark(None, "over")], ())


@pytest.mark.parametrize("seed", range(40))
def test_control_dependence_is_as_it_is_defined(seed):
    rng, end = random.Random(seed), 9
    onward = [rng.randint(at + 1, end) for at in range(end)]
    graph = jumps(*([to, *rng.sample(range(end), rng.randint(0, 2))] for to in onward))

    def must_pass(start, node):
        return node == end or end not in graph.reachable([start], stops=[node])

    for node in graph.nodes:
        expected = {
            (fork, target)
            for fork in graph.nodes
            for target in graph.successors[fork]
            if must_pass(target, node) and (fork == node or not must_pass(fork, node))
        }
        assert set(graph.controllers[node]) == expected


def test_what_follows_an_early_way_out_depends_on_it():
    graph = jumps([1, 2], [4], [3, 4], [4])
    assert graph.deciders([3]) == {0, 2}
    assert graph.deciders([4]) == set()
    assert graph.cut_at([1]).deciders([4]) == {0}


def test_a_loop_with_no_way_out_depends_on_the_way_in():
    graph = jumps([1, 3], [2], [1])
    assert 0 in graph.deciders([1]) and 0 in graph.deciders([2])


def test_a_fixed_point_goes_round_a_loop_until_nothing_changes():
    graph = jumps([1], [2], [1, 3])

    def passed(at, before):
        return [(target, before | {at}) for target in graph.successors[at]]

    assert fixed_point({0: frozenset()}, passed, frozenset.union)[1] == {0, 1, 2}


def test_an_action_that_is_not_played_writes_nothing():
    rules = rules_of("pig")
    whole, idle = flow_graph(rules), flow_graph(rules, frozenset())
    assert rules.score in whole.writes(whole.reachable(whole.decisions))
    assert rules.score not in idle.writes(idle.reachable(idle.decisions))


def test_a_fact_is_worked_out_once_for_each_ruleset():
    asked = []

    @fact
    def title(rules):
        asked.append(rules.title)
        return Unknown(rules.title)

    rules = rules_of("pig")
    assert not title(rules) and not title(rules) and not title(replace(rules, title="Sow"))
    assert asked == ["Pig", "Sow"]
