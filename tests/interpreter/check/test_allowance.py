"""`check` tells what the text proves before it searches, and says what it did not get to."""

from dicelang.interpreter import loads
from dicelang.interpreter.check.checker import findings
from dicelang.interpreter.check.findings import Allowance
from support import dicelang, write

FAULTY = """game "Late" based on yacht
turn has idle = 0
after score: add 1 / (round - 9) to score
"""


def test_what_the_text_proves_comes_before_any_search():
    searched = []
    allowance = Allowance(600)
    allowance.allows = lambda *what: searched.append(what) or True
    search = findings(loads(FAULTY), allowance)
    assert next(search).kind == "unused" and not searched
    assert [each.kind for each in search] == ["fault"] and not allowance.unchecked


def test_with_no_time_it_says_what_is_unchecked_and_claims_nothing():
    result = dicelang("check", "--json", "--seconds=0", write("mine.dice", FAULTY)).json
    (found,) = result["rulesets"]
    assert [each["kind"] for each in found["findings"]] == ["unused"]
    assert ["`card`" in found["unchecked"][0], "random" in found["unchecked"][1]] == [True, True]
    assert "Not checked" in dicelang("check", "--seconds=0", "mine.dice").out


def test_a_rule_that_an_option_switches_off_is_no_fault():
    assert dicelang("check", "--strict", "six-six-six", "--set=endless=yes").code == 0
