"""The kernel against the plain machine, on the files that show each construct of the language."""

import random

import pytest

from dicelang.interpreter import load
from support import TESTS
from support.in_step import in_step


@pytest.mark.parametrize(
    "name", ["tables", "cards", "wilds", "bags", "teams", "asks", "order", "pools"]
)
def test_both_agree(name):
    rules = load(TESTS / "dsl" / "language" / f"{name}.dice")
    for seed in range(8):
        assert in_step(rules, random.Random(seed), steps=80) is None
