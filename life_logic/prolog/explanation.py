"""From a difference to its cause: a small example, and what the witness really does."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from life_logic import limits
from life_logic.errors import LifeLogicError
from life_logic.prolog.account import Account, Difference, OurSide, Witness
from life_logic.prolog.diagnosis import Step, diagnosis, where_it_goes_wrong
from life_logic.prolog.smallest import smallest
from life_logic.prolog.soups import soups_like
from life_logic.wording import counted
from life_logic.world import World, in_reading_order

_SECONDS_TO_SHRINK = _SECONDS_TO_DIAGNOSE = 20
_SOUPS_FOR_A_DIAGNOSIS, _SOUPS_FOR_A_VARIATION = 12, 3
_STEPS_OF_A_TRANSCRIPT = 200


@dataclass(frozen=True)
class Example:
    start: World
    difference: Difference


class _Questions:
    """Further questions to a witness, for a while. One that goes badly has no answer."""

    def __init__(self, witness: Witness, ours: OurSide, seconds: float) -> None:
        self.witness, self.ours, self._deadline = witness, ours, time.monotonic() + seconds

    def account(self, world: World, count: int) -> Account | None:
        try:
            return self.witness.account(world, count) if time.monotonic() < self._deadline else None
        except LifeLogicError:
            return None

    def difference(self, world: World, count: int) -> Difference | None:
        account = self.account(world, count)
        if account is None:
            return None
        asked_for = account.generations[: count + 1 - account.first]
        return self.ours.difference(replace(account, generations=asked_for))


def small_example(
    witness: Witness, account: Account, found: Difference, ours: OurSide
) -> Example | None:
    if witness.boards == "the same world":
        return None
    questions = _Questions(witness, ours, _SECONDS_TO_SHRINK)
    start, count = replace(found.before or account.world, generation=0), 1
    if questions.difference(start, 1) is None:  # it takes the steps before to show it
        start = replace(account.world, generation=0)
        count = found.ours.generation - account.world.generation
    examples: list[Example] = []

    def shows_it(world: World) -> bool:
        if difference := questions.difference(world, count):
            examples.append(Example(world, difference))
        return difference is not None

    first_wrong = next(iter(in_reading_order(found.wrong)), None)
    smallest(start, first_wrong if count == 1 else None, witness.boards, shows_it)
    return examples[-1] if examples else None


def small_trouble(witness: Witness, world: World, ours: OurSide) -> World | None:
    """A small world on which the goal does not succeed, if it does not on this one."""
    questions = _Questions(witness, ours, _SECONDS_TO_SHRINK)

    def shows_it(candidate: World) -> bool:
        account = questions.account(candidate, 1)
        return account is not None and bool(account.trouble)

    if witness.boards == "the same world" or not shows_it(world):
        return None
    return smallest(world, None, witness.boards, shows_it)


def what_it_does(witness: Witness, account: Account, found: Difference, ours: OurSide) -> str:
    """A sentence or two; nothing where it cannot be told."""
    board = account.world.board
    if witness.boards == "the same world":
        return _from_the_text_alone(account, found, ours)
    if witness.boards == "the same" and board.columns * board.rows > limits.SOUP_CELLS:
        return ""
    questions = _Questions(witness, ours, _SECONDS_TO_DIAGNOSE)
    soups = list(islice(soups_like(account.world, witness.boards, 0), _SOUPS_FOR_A_DIAGNOSIS))
    steps = [step for soup in soups for step in _first_step(questions.account(soup, 1))]
    if found.before:
        afresh = _first_step(questions.account(replace(found.before, generation=0), 1))
        if afresh and afresh[0].after == found.ours.cells and not found.is_turned:
            cause = (
                "its Next lists some cells twice" if account.repeats_cells else "a fact, perhaps"
            )
            return (
                f"Given generation {found.before.generation} afresh, it gets the next one right. "
                f"So it carries something over from step to step: {cause}."
            )
        steps += afresh if _is_small(found.before) else []
    is_wrong_in_a_step = any(ours.after(step.before, 1).cells != step.after for step in steps)
    for explain in _explainers(steps if is_wrong_in_a_step else [], soups, witness, ours):
        if words := explain():
            return words
    return ""


def _explainers(
    steps: list[Step], soups: list[World], witness: Witness, ours: OurSide
) -> Iterator[Callable[[], str]]:
    """The better ones come first."""

    def sentence(words: str) -> str:
        return f"{words}. That fits the {counted(len(steps), 'step')} tried." if words else ""

    if steps:
        yield lambda: sentence(diagnosis(steps, ours))
    yield lambda: _variation_that_agrees(witness, soups[:_SOUPS_FOR_A_VARIATION], ours)
    if steps:
        yield lambda: sentence(where_it_goes_wrong(steps, ours))


def _variation_that_agrees(witness: Witness, soups: list[World], ours: OurSide) -> str:
    for meaning, variation in witness.variations():
        questions = _Questions(variation, ours, _SECONDS_TO_DIAGNOSE)
        accounts = (questions.account(soup, 1) for soup in soups)
        if all(one and _first_step(one) and not ours.difference(one) for one in accounts):
            return f"{meaning} on {counted(len(soups), 'soup')}."
    return ""


def _first_step(account: Account | None) -> list[Step]:
    if account is None or len(account.generations) + account.first < 2:
        return []
    return [Step(account.world, account.generations[1 - account.first])]


def _is_small(world: World) -> bool:
    return max(world.population, world.board.columns * world.board.rows) <= limits.SOUP_CELLS


def _from_the_text_alone(account: Account, found: Difference, ours: OurSide) -> str:
    world = account.world
    if not _is_small(world):
        return ""
    numbered = list(enumerate(account.generations[:_STEPS_OF_A_TRANSCRIPT], start=account.first))
    if all(ours.after(world, n).cells == {(r, c) for c, r in cells} for n, cells in numbered):
        return "It has rows and columns swapped: each grid is the right one, turned over."
    if found.before is None or found.is_turned:
        return "It does not start with this pattern. Leave the pattern out, to start where it does."
    before, steps = world, []
    for number, cells in numbered:
        if number:
            steps.append(Step(before, cells))
        if not all(cell in world.board for cell in cells):
            break
        before = replace(world, cells=cells, past=(before.cells,) if number else world.past)
    words = diagnosis(steps, ours)
    return f"{words}. That fits the {counted(len(steps), 'step')} shown." if words else ""
