"""Records behave as frozen dataclasses do."""

from dataclasses import FrozenInstanceError, field, replace

import pytest

from dicelang.dsl.records import record, value_record


@value_record
class Plain:
    first: int
    note: str = field(default="", kw_only=True)


@value_record
class Wider(Plain):
    second: int
    third: int = 3


@record
class Lone:
    first: int


def test_fields_are_given_by_place_or_by_name():
    made = replace(Wider(1, second=2, note="n"), first=5)
    assert vars(made) == {"first": 5, "note": "n", "second": 2, "third": 3}


@pytest.mark.parametrize("given, named", [((1,), {}), ((1, 2, 3, 4), {}), ((1, 2), {"other": 0})])
def test_wrong_fields_are_refused(given, named):
    with pytest.raises(TypeError):
        Wider(*given, **named)


def test_they_cannot_be_changed():
    with pytest.raises(FrozenInstanceError):
        Lone(1).first = 2


def test_only_value_records_are_equal_by_their_fields():
    assert len({Wider(1, 2), Wider(1, 2), Wider(1, 2, note="n"), Plain(1)}) == 3
    assert Lone(1) != Lone(1)
