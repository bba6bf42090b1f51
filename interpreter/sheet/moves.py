"""One move in words: what is chosen, when it is allowed, what it does and what comes next."""

from collections.abc import Iterator

from dicelang.dsl.core.values import Const, Type
from dicelang.dsl.diagnostics import listed
from dicelang.dsl.source import fold
from dicelang.dsl.syntax import tree
from dicelang.interpreter.engine.spelling import spaced
from dicelang.interpreter.sheet import guards, thresholds
from dicelang.interpreter.sheet.clauses import Words
from dicelang.interpreter.sheet.data import Section, Step
from dicelang.interpreter.sheet.english import a, capital, plural, quoted, sentence
from dicelang.interpreter.sheet.nodes import NOWHERE, Block, Said, bare, statements
from dicelang.interpreter.sheet.offers import names_next
from dicelang.interpreter.sheet.specialised import Move, SpecialisedRules
from dicelang.interpreter.sheet.steps import StatementPhraser, may_stop
from dicelang.interpreter.sheet.values import Context

_MOST_LISTED = 24  # readings of a throw


def told(words: Words, move: Move, opening: tuple[Step, ...]) -> Section:
    """Its paragraphs are its choices and conditions, and its steps are what it does.

    `opening` is what a turn starts with, to which a move may go back.
    """
    live, line = words.live, move.line
    own, is_answer = live.sentence(line), line.name.key in live.offers.asked
    texts = [sentence(own)] if own else []
    if own is None:
        picks = zip(line.picks, move.picks, move.contexts, strict=True)
        texts += [_pick(words, *each) for each in picks]
        if line.the_rest:
            texts.append(
                f"You may say {quoted(line.the_rest.verb.text)} and name the others instead."
            )
    for guard in move.guards:
        texts.append(guards.told(words, guard, bool(own)))
    texts += thresholds.locks(words, line.name.key)

    steps = StatementPhraser(words, "answer" if is_answer else "move").steps(move.body)
    if own and steps[:1] == (Step(sentence(own)),):
        steps = steps[1:]
    elif own and Step(sentence(own)) in steps:  # a `before` comes first
        del texts[0]
    repeats = bool(opening) and steps[-len(opening) :] == opening
    if repeats and (names_next(live.events["turn start"]) or not live.offers.own):
        steps = (
            *steps[: -len(opening)],
            Step(sentence(if_still_in(move.body) + "go back to step 1")),
        )
    elif not is_answer and not names_next(move.body):
        steps += (Step(_what_follows(live, move)),)
    elif line.name.key in live.offers.own and not names_next(move.body):
        steps += (Step("If you were not asked but chose this on your turn, move again."),)
    # The description is left out where it would seem to be one more step of the same kind.
    about = sentence(line.about.text) if line.about and own is None else ""
    verbs = {step.text.partition(" ")[0] for step in (*steps, *opening * repeats)}
    verbs |= {"Write"} if "Fill" in verbs else set()
    first = [about] * (about.partition(" ")[0] not in verbs)
    paragraphs = tuple(filter(None, [*first, *texts, *_other_names(live, line)]))
    if not (steps or move.body or own):
        steps = (Step("Nothing happens."),)
    return Section(capital(spaced(line.name.text)), paragraphs, steps)


def if_still_in(block: Block) -> str:
    return "if you are still in, " * any(isinstance(s, tree.Eliminate) for s in statements(block))


def _what_follows(live: SpecialisedRules, move: Move) -> str:
    again = if_still_in(move.body) + "move again"
    if move.body and may_stop(move.body[-1]):
        again = f"otherwise, {again}"
    if not live.offers.own:
        return sentence(again)
    if any(isinstance(line, tree.Then | tree.Ask) for line in statements(move.body)):
        return sentence(f"{again}, with the same choice as before unless moves were named just now")
    return sentence(f"{again}, with the same choice of moves as before")


def _other_names(live: SpecialisedRules, line: tree.Action) -> Iterator[str]:
    spellings: list[str] = []
    for word in live.things.each(tree.Word):
        if isinstance(word.meaning, tree.Name) and word.meaning.key == line.name.key:
            if (own := live.sentence(word)) is not None:
                yield sentence(own)
            else:
                spellings += [quoted(each.text) for each in word.spellings]
    if spellings:
        yield f"Also called {listed(dict.fromkeys(spellings))}."


def _pick(words: Words, pick: tree.Pick, said: Said, at: Context) -> str:
    live, among = words.live, pick.among
    noun = said.words.removeprefix("the chosen ")
    one = a(noun)
    choose = "Secretly choose" if pick.in_secret else "Choose"
    if isinstance(among, tree.SomeOf):
        return f"{choose} one or more of {words.noun(live.rewrite(among.whole, at))}."
    if isinstance(among, tree.AnyThrow):
        return f"{choose} {one}: {_readings(words, pick, among)}."
    whole = live.rewrite(among, at)
    if words.things.holds_cards(whole):
        return f"{choose} {one} from {words.noun(whole)}."
    if isinstance(plain := bare(whole), tree.Range):
        return f"{choose} {one} {words.span(plain)}."
    those = words.phrase(whole).text
    if those.startswith(("your ", "the ", "those of ")) and plural(noun) in those:
        return f"{choose} one of {those.removeprefix('those of ')}."
    return f"{choose} {one} from among {those}."


def _readings(words: Words, pick: tree.Pick, among: tree.AnyThrow) -> str:
    actions = words.things.rules.actions
    line = next(each for each in words.things.each(tree.Action) if pick in each.picks)
    made = (p for action in actions if action.span == line.name.span for p in action.picks)
    found = next((p.among for p in made if fold(p.var.name) == pick.name.key), ())
    if 0 < len(found) <= _MOST_LISTED:
        return listed(str(each.value) for each in found if isinstance(each, Const))
    dice = words.noun(words.live.rewrite(among.dice, Context()))
    call = tree.Call(NOWHERE, among.function, ())
    value = words.live.rewrite.call(call, [Said(NOWHERE, "those dice", Type.DICE)])
    return f"for any way that {dice} could fall, {words.phrase(value)}"
