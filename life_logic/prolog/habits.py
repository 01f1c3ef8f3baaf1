"""Loads someone's Prolog, and finds its habits by trying each on one soup.

They are settled once. Were each pattern free to choose, a faulty program could agree on one by
counting from 0, and on the next by counting from 1.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from math import inf
from typing import NamedTuple

from life_logic.errors import Fault, LifeLogicError, TextError, TimeLimitError
from life_logic.prolog import caller
from life_logic.prolog.account import Account, OurSide
from life_logic.prolog.caller import Call, Outcome, PrologFile
from life_logic.prolog.foreign import Foreign
from life_logic.prolog.goal import LIFE_6, CellTerm, Goal
from life_logic.prolog.soups import probe_for
from life_logic.prolog.suggestion import how_to_call, likely_spelling
from life_logic.wording import option
from life_logic.world import World

_SECONDS_FOR_A_PROBE = 10
_GENERATIONS_OF_A_PROBE = 3


class _Trial(NamedTuple):
    misfit: float
    witness: Foreign
    account: Account | None


def loaded(
    file: PrologFile, goal: str | None, cell_term: CellTerm, ours: OurSide, seconds: float
) -> tuple[Foreign, list[Fault]]:
    """The witness before its habits are known, and SWI-Prolog's errors in loading it."""
    call = Call(LIFE_6 if goal is None else goal, cell_term)
    outcome = caller.inspected(file, call, seconds)
    if any(map(is_syntax_error, caller.load_errors(file, outcome))):
        old_call = replace(call, is_traditional=True)
        old = caller.inspected(file, old_call, seconds)
        if not any(map(is_syntax_error, caller.load_errors(file, old))):
            call, outcome = old_call, old
    faults = list(caller.load_errors(file, outcome))
    _refuse_what_cannot_be_called(file, call, outcome, faults)
    variables = outcome.fields("variable")
    once = {name for name, uses in variables if uses == "once"}
    checked = Goal.checked(call.goal, {name for name, _ in variables}, once)
    return Foreign(file, checked, call, ours, seconds), faults


def is_syntax_error(fault: Fault) -> bool:
    return fault.cause.startswith("Syntax error")


def _refuse_what_cannot_be_called(
    file: PrologFile, call: Call, outcome: Outcome, faults: list[Fault]
) -> None:
    if not outcome.fields("loaded"):
        raise LifeLogicError(f"SWI-Prolog ended while it loaded {file.name}. Remove what halts it.")
    for (words,) in outcome.fields("threw"):
        cause = words.strip().split("\n")[0]
        raise LifeLogicError(f"SWI-Prolog cannot read the goal {call.goal}: {cause}.")
    if outcome.fields("odd"):
        raise LifeLogicError(f"The {option('cell_term')} {call.cell_term.text} is no Prolog term.")
    for name, arity in outcome.fields("undefined"):
        if any(map(is_syntax_error, faults)):
            raise TextError(*faults)
        raise LifeLogicError(
            f"{file.name} has no {name}/{arity}. Say what to call with {option('goal')}. "
            f"{how_to_call(file, outcome.fields('head'))}"
        )


def has_no_edges(witness: Foreign, world: World) -> bool:
    """Whether, from a last row that is all alive, it lets cells be born beyond the board."""
    hasty = replace(witness, seconds=min(witness.seconds, _SECONDS_FOR_A_PROBE))
    last_row = {cell for cell in world.board.cells() if cell[1] == world.board.rows}
    with suppress(LifeLogicError):
        generations = hasty.account(replace(world, cells=last_row), 1).generations
        return any(cell not in world.board for cells in generations for cell in cells)
    return False


def with_its_habits(witness: Foreign, world: World, origins: Sequence[int]) -> Foreign:
    """The witness as it fits best. `world` is the first that it will be asked about."""
    witness.check_it_can_take(world)
    if not (world.board.finite and (witness.goal.has("Cells", "Next") or not witness.goal.answers)):
        origins = origins[:1]
    probe = probe_for(world, witness.boards)
    if probe:
        with suppress(TimeLimitError):
            hasty = replace(witness, seconds=min(witness.seconds, _SECONDS_FOR_A_PROBE))
            best = _best_on(hasty, probe, origins)
            if best.misfit >= 1:
                _refuse_if_cells_are_spelled_otherwise(hasty, probe)
            if best.account and not witness.goal.answers and not _starts_right(best):
                best = _as_if_turned(hasty, probe, origins) or best
            if best.account:
                return replace(best.witness, seconds=witness.seconds)
    return _best_on(witness, world, origins).witness


def _refuse_if_cells_are_spelled_otherwise(witness: Foreign, probe: World) -> None:
    """A right program must not be said to differ because it cannot read the cells it is handed."""
    spelling, given = likely_spelling(witness.file), witness.call.cell_term.text
    if spelling in (None, given) or not witness.goal.has("Cells", "Next"):
        return
    for origin in 1, 0:
        call = replace(witness.call, cell_term=CellTerm(str(spelling)), origin=origin)
        if _tried(replace(witness, call=call), probe).misfit < 1:
            raise LifeLogicError(
                f"{witness.file.name} spells a cell {spelling}, not {given}. "
                f"Say so with {option('cell_term')}."
            )


def _best_on(witness: Foreign, world: World, origins: Sequence[int]) -> _Trial:
    trials: list[_Trial] = []
    may_be_old = '"' in witness.file.text + witness.goal.text and not witness.call.is_traditional
    for is_traditional in (False, True) if may_be_old else (witness.call.is_traditional,):
        for origin in origins:
            call = replace(witness.call, origin=origin, is_traditional=is_traditional)
            trials.append(_tried(replace(witness, call=call), world))
        if any(trial.misfit == 0 for trial in trials):
            break
    best = min(trials, key=lambda trial: trial.misfit)
    if best.account is None:
        return best
    if not (witness.goal.answers or _starts_right(best)):
        return trials[0] if trials[0].account else best  # nothing is sure, so nothing is settled
    is_traditional = best.witness.call.is_traditional
    rivals = [
        t for t in trials if t.witness.call.is_traditional == is_traditional and t is not best
    ]
    settled = replace(
        best.witness,
        origin_shows=any(_tells_the_origin(best, rival) for rival in rivals),
        alive=best.account.alive,
        first=best.account.first,
    )
    return best._replace(witness=settled)


def _starts_right(trial: _Trial) -> bool:
    return trial.account is not None and next(trial.witness.ours.misfits(trial.account)) == 0


def _tells_the_origin(best: _Trial, rival: _Trial) -> bool:
    """Only one of them starts right, or only one keeps to the board."""

    def keeps_to_the_board(trial: _Trial) -> bool:
        account = trial.account
        return account is not None and all(
            cell in account.world.board for cells in account.generations for cell in cells
        )

    if _starts_right(best):
        return rival.misfit > best.misfit
    return keeps_to_the_board(best) and not keeps_to_the_board(rival)


def _as_if_turned(witness: Foreign, probe: World, origins: Sequence[int]) -> _Trial | None:
    """A program that takes a cell's row for its column still shows its other habits that way."""
    given = witness.call.cell_term
    call = replace(witness.call, cell_term=given.swapped())
    turned = _best_on(replace(witness, call=call), probe, origins)
    if not _starts_right(turned):
        return None
    call = replace(turned.witness.call, cell_term=given)
    return turned._replace(witness=replace(turned.witness, call=call))


def _tried(witness: Foreign, world: World) -> _Trial:
    try:
        account = witness.account(world, _GENERATIONS_OF_A_PROBE)
        prints_one = len(account.generations) == 1 and not account.trouble
        if prints_one and witness.goal.has("Generations") and not witness.goal.answers:
            witness = replace(witness, prints_only_the_last=True)
            account = witness.account(world, 1)
    except TimeLimitError:
        raise
    except LifeLogicError:
        return _Trial(inf, witness, None)
    if not account.generations:
        return _Trial(inf, witness, None)
    # Later generations only spread the errors of the first two. A goal that ended well is better.
    early = list(witness.ours.misfits(account))[: 2 - account.first]
    return _Trial(sum(early) + (0.5 if account.trouble else 0), witness, account)
