"""Marking: many submissions against one reference, each on its own."""

import multiprocessing
import os
import signal
from collections.abc import Generator, Sequence
from functools import partial
from typing import Any

from life_logic.api.comparing import compare_under, formulations
from life_logic.api.setup import Setup
from life_logic.errors import LifeLogicError
from life_logic.progress import listening, notify, time_limit
from life_logic.wording import FrontEnd, front_end, speaking_for

Mark = dict[str, Any]
"""The file's name, then the fields of Verdict.as_json."""

_FILES_WORTH_A_PROCESS = 4
_GRACE_SECONDS = 20


def marks(
    files: Sequence[str], reference: str, setup: Setup, timeout: float
) -> Generator[Mark, None, None]:
    """A mark for each file, in order. `timeout` is for each."""
    formulations([reference], setup)  # a faulty reference is no fault of theirs
    mark = partial(_mark, reference=reference, setup=setup, timeout=timeout, reader=front_end())
    workers = min(os.cpu_count() or 1, len(files) // _FILES_WORTH_A_PROCESS)
    if workers < 2:
        yield from (_with_notices(*mark(file)) for file in files)
        return
    context = multiprocessing.get_context("spawn")
    with context.Pool(workers, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        for file, result in [(file, pool.apply_async(mark, [file])) for file in files]:
            try:
                yield _with_notices(*result.get(timeout + _GRACE_SECONDS))
            except multiprocessing.TimeoutError:
                yield _without_a_verdict(file, "undecided", "Its process died, or never answered.")


def _mark(
    file: str, reference: str, setup: Setup, timeout: float, reader: FrontEnd
) -> tuple[Mark, list[str]]:
    """A file's mark and its notices, which another process could not show."""
    notices: list[str] = []
    with speaking_for(reader), listening(on_notice=notices.append):
        return _verdict_on(file, reference, setup, timeout), notices


def _with_notices(mark: Mark, notices: list[str]) -> Mark:
    notify(*notices)
    return mark


def _verdict_on(file: str, reference: str, setup: Setup, timeout: float) -> Mark:
    try:
        # The outer limit also covers reading and checking the file.
        with time_limit(timeout + 1):
            return {"file": file, **compare_under(file, reference, setup, timeout).as_json()}
    except LifeLogicError as error:
        return _without_a_verdict(file, "refused", str(error))
    except MemoryError:
        return _without_a_verdict(file, "undecided", "This machine ran out of memory.")


def _without_a_verdict(file: str, verdict: str, why: str) -> Mark:
    unknown = dict.fromkeys(["rule", "covers", "counterexample"])
    return {"file": file, "verdict": verdict, **unknown, "detail": why}
