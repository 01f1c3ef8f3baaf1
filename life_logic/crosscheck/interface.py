"""Loads someone's Prolog, and finds its interface by trying each candidate on one soup.

The interface is chosen once for all patterns. Otherwise a faulty program could agree on one pattern
by counting from 0, and on the next by counting from 1. If the file does not define the goal, the
error suggests one that is guessed from the file's text.
"""

import re
import shlex
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from math import inf
from typing import NamedTuple

from life_logic.crosscheck import caller
from life_logic.crosscheck.caller import Call, Outcome, PrologFile
from life_logic.crosscheck.foreign import Foreign
from life_logic.crosscheck.goal import LIFE_6, CellTerm, Goal
from life_logic.crosscheck.soups import probe_for
from life_logic.crosscheck.trace import Reference, Trace
from life_logic.errors import Diagnostic, LifeLogicError, TextError, TimeLimitError
from life_logic.wording import option, worded
from life_logic.world import World

_SECONDS_FOR_A_PROBE = 10
_GENERATIONS_OF_A_PROBE = 3


Head = tuple[str, ...]
"""A predicate's name, then each argument's variable name ("" if it is not a variable)."""

_PREDICATES_LISTED = 40
_MEANINGS = {
    "Birth": r"b|.*(birth|born|naroz).*",
    "Survival": r"s|.*(surviv|zivot).*",
    "Next": r"(next|new|nov|dalsi|out|result|after).*|.*(next|new|nova|out|[a-z][12])",
    "Columns": r"w|width|.*cols|.*columns|.*sloupc.*|sirka|maxx|xmax|size",
    "Rows": r"h|height|n?rows|numrows|.*radk[yu]|vyska|maxy|ymax",
    "Generations": r"n|k|g|gens?|steps|count|times|.*generations|pocet.*",
}
_STEPS = r"step|next|evol|tick|advance|generat|generac|dalsi|krok|transition|successor"
_RUNS = r"life|zivot|run|play|simulat|game|hra"
_PIECES = r"cell|row|neighbo|count|print|show|write|display|rule|state|value|soused|policka"
_PAIR = r"([A-Z]\w*)\s*{}\s*([A-Z]\w*)"
_SPELLINGS = {
    "[C,R]": rf"\[{_PAIR.format(',')}\]",
    "C-R": rf"(?<!abs)[(,\[]\s*{_PAIR.format('-')}\s*[,)|\]]",
    "C/R": rf"[(,\[]\s*{_PAIR.format('/')}\s*[,)|\]]",
    "(C,R)": rf"[(,\[]\s*\({_PAIR.format(',')}\)",
}


class _Trial(NamedTuple):
    misfit: float
    oracle: Foreign
    trace: Trace | None


def loaded(
    file: PrologFile, goal: str | None, cell_term: CellTerm, ours: Reference, seconds: float
) -> tuple[Foreign, list[Diagnostic]]:
    """Returns the oracle, with its interface not yet found, and SWI-Prolog's load errors."""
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


def is_syntax_error(fault: Diagnostic) -> bool:
    return fault.cause.startswith("Syntax error")


def _refuse_what_cannot_be_called(
    file: PrologFile, call: Call, outcome: Outcome, faults: list[Diagnostic]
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


def has_no_edges(oracle: Foreign, world: World) -> bool:
    """Whether the program lets cells be born off the board, given a last row that is all alive."""
    hasty = replace(oracle, seconds=min(oracle.seconds, _SECONDS_FOR_A_PROBE))
    last_row = {cell for cell in world.board.cells() if cell[1] == world.board.rows}
    with suppress(LifeLogicError):
        generations = hasty.trace(replace(world, cells=last_row), 1).generations
        return any(cell not in world.board for cells in generations for cell in cells)
    return False


def with_interface_found(oracle: Foreign, world: World, origins: Sequence[int]) -> Foreign:
    """The oracle with the interface that fits best. `world` is the first world to be checked."""
    oracle.check_it_can_take(world)
    if not (world.board.finite and (oracle.goal.has("Cells", "Next") or not oracle.goal.answers)):
        origins = origins[:1]
    probe = probe_for(world, oracle.boards)
    if probe:
        with suppress(TimeLimitError):
            hasty = replace(oracle, seconds=min(oracle.seconds, _SECONDS_FOR_A_PROBE))
            best = _best_on(hasty, probe, origins)
            if best.misfit >= 1:
                _refuse_if_cells_are_spelled_otherwise(hasty, probe)
            if best.trace and not oracle.goal.answers and not _starts_right(best):
                best = _as_if_turned(hasty, probe, origins) or best
            if best.trace:
                return replace(best.oracle, seconds=oracle.seconds)
    return _best_on(oracle, world, origins).oracle


def _refuse_if_cells_are_spelled_otherwise(oracle: Foreign, probe: World) -> None:
    """Raise if the program agrees once its cells are spelled as its source suggests."""
    spelling, given = likely_spelling(oracle.file), oracle.call.cell_term.text
    if spelling in (None, given) or not oracle.goal.has("Cells", "Next"):
        return
    for origin in 1, 0:
        call = replace(oracle.call, cell_term=CellTerm(str(spelling)), origin=origin)
        if _tried(replace(oracle, call=call), probe).misfit < 1:
            raise LifeLogicError(
                f"{oracle.file.name} spells a cell {spelling}, not {given}. "
                f"Say so with {option('cell_term')}."
            )


def _best_on(oracle: Foreign, world: World, origins: Sequence[int]) -> _Trial:
    trials: list[_Trial] = []
    may_be_old = '"' in oracle.file.text + oracle.goal.text and not oracle.call.is_traditional
    for is_traditional in (False, True) if may_be_old else (oracle.call.is_traditional,):
        for origin in origins:
            call = replace(oracle.call, origin=origin, is_traditional=is_traditional)
            trials.append(_tried(replace(oracle, call=call), world))
        if any(trial.misfit == 0 for trial in trials):
            break
    best = min(trials, key=lambda trial: trial.misfit)
    if best.trace is None:
        return best
    if not (oracle.goal.answers or _starts_right(best)):
        return trials[0] if trials[0].trace else best  # nothing is sure, so nothing is settled
    is_traditional = best.oracle.call.is_traditional
    rivals = [t for t in trials if t.oracle.call.is_traditional == is_traditional and t is not best]
    settled = replace(
        best.oracle,
        origin_shows=any(_tells_the_origin(best, rival) for rival in rivals),
        alive=best.trace.alive,
        first=best.trace.first,
    )
    return best._replace(oracle=settled)


def _starts_right(trial: _Trial) -> bool:
    return trial.trace is not None and next(trial.oracle.ours.misfits(trial.trace)) == 0


def _tells_the_origin(best: _Trial, rival: _Trial) -> bool:
    """Whether the best trial beats its rival clearly enough to show the program's origin."""

    def keeps_to_the_board(trial: _Trial) -> bool:
        trace = trial.trace
        return trace is not None and all(
            cell in trace.world.board for cells in trace.generations for cell in cells
        )

    if _starts_right(best):
        return rival.misfit > best.misfit
    return keeps_to_the_board(best) and not keeps_to_the_board(rival)


def _as_if_turned(oracle: Foreign, probe: World, origins: Sequence[int]) -> _Trial | None:
    """Finds the interface with a cell's row and column swapped, then undoes the swap.

    Returns None if the first generation is wrong even with the swap.
    """
    given = oracle.call.cell_term
    call = replace(oracle.call, cell_term=given.swapped())
    turned = _best_on(replace(oracle, call=call), probe, origins)
    if not _starts_right(turned):
        return None
    call = replace(turned.oracle.call, cell_term=given)
    return turned._replace(oracle=replace(turned.oracle, call=call))


def _tried(oracle: Foreign, world: World) -> _Trial:
    try:
        trace = oracle.trace(world, _GENERATIONS_OF_A_PROBE)
        prints_one = len(trace.generations) == 1 and not trace.trouble
        if prints_one and oracle.goal.has("Generations") and not oracle.goal.answers:
            oracle = replace(oracle, prints_only_the_last=True)
            trace = oracle.trace(world, 1)
    except TimeLimitError:
        raise
    except LifeLogicError:
        return _Trial(inf, oracle, None)
    if not trace.generations:
        return _Trial(inf, oracle, None)
    # Score up to generation 1, as later ones only spread its errors. Penalise a goal in trouble.
    early = list(oracle.ours.misfits(trace))[: 2 - trace.first]
    return _Trial(sum(early) + (0.5 if trace.trouble else 0), oracle, trace)


# Guessing a goal from the file's text, without running it


def how_to_call(file: PrologFile, heads: Sequence[Head]) -> str:
    """A message that lists the file's predicates and suggests a command."""
    predicates: dict[tuple[str, int], list[str]] = {}
    for name, *arguments in heads:
        earlier = predicates.get((name, len(arguments)), arguments)
        predicates[name, len(arguments)] = [b or a for a, b in zip(earlier, arguments, strict=True)]
    if not predicates:
        return "It defines no predicate."
    listed = [f"{name}/{arity}" for name, arity in predicates]
    more = ", ..." if len(listed) > _PREDICATES_LISTED else ""
    spelling = likely_spelling(file)
    guesses = [_guess(name, words, spelling is None) for (name, _), words in predicates.items()]
    _, goal = max(guesses, key=lambda guess: guess[0])
    command = _command(file.name, goal, spelling if "Cells" in goal else None)
    return f"It defines {', '.join(listed[:_PREDICATES_LISTED])}{more}.\nTry: {command}"


def _guess(name: str, words: Sequence[str], has_no_cells: bool) -> tuple[int, str]:
    """Returns a score for this predicate as the entry point, and a goal that calls it."""
    arguments = []
    for word in words:
        meanings = (one for one, form in _MEANINGS.items() if re.fullmatch(form, word.lower()))
        arguments.append(next((one for one in meanings if one not in arguments), "_"))
    is_a_step = re.search(_STEPS, name) is not None
    if "_" in arguments:
        arguments[arguments.index("_")] = "Cells"
    if "_" in arguments and "Next" not in arguments and is_a_step:
        arguments[len(arguments) - 1 - arguments[::-1].index("_")] = "Next"
    likelihood = (
        3 * is_a_step
        + 2 * (re.search(_RUNS, name) is not None)
        + 2 * ("Cells" in arguments)
        + 2 * ("Next" in arguments or "Generations" in arguments)
        - 3 * (re.search(_PIECES, name) is not None)
        - 2 * arguments.count("_")
        - 3 * any(word in ("Cell", "X", "Y") for word in words)
    )
    if has_no_cells:
        as_a_grid = {"Cells": "Grid", "Next": "NextGrid"}
        arguments = [as_a_grid.get(argument, argument) for argument in arguments]
    return likelihood, f"{name}({', '.join(arguments)})" if arguments else name


def likely_spelling(file: PrologFile) -> str | None:
    """The commonest spelling of a pair of variables; None where the cells seem to be in a grid."""
    code = re.sub(r"%.*|format\(.*|/\*[\s\S]*?\*/", "", file.text)
    predicates = set(re.findall(r"(?m)^\w+|\w+(?=/2\b)", code))
    counts = {spelling: len(re.findall(form, code)) for spelling, form in _SPELLINGS.items()}
    for name, _, _ in re.findall(rf"(?:\w\(|\[)\s*([a-z]\w*)\({_PAIR.format(',')}\)", code):
        if name not in predicates:
            counts[f"{name}(C,R)"] = counts.get(f"{name}(C,R)", 0) + 1
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] > len(re.findall(r"\bnth[01]\(", code)) else None


def _command(name: str, goal: str, spelling: str | None) -> str:
    words = ["life-logic", "crosscheck", "--prolog", name, "--goal", goal]
    arguments = f"world, prolog={name!r}, goal={goal!r}"
    if spelling not in (None, "[C,R]"):
        words += ["--cell-term", str(spelling)]
        arguments += f", cell_term={spelling!r}"
    return worded(cli=shlex.join(words), python=f"crosscheck({arguments})")
