"""clingo in a child process. Grounding cannot be interrupted, but a process can be ended."""

import json
import re
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import Empty, Queue

from life_logic.errors import LifeLogicError
from life_logic.world import Cell

Model = list[set[Cell]]
"""The live cells of each generation."""

WAITING, OPTIMUM, EXHAUSTED = "waiting", "optimum", "exhausted"

_WORKER = Path(__file__).with_name("worker.py")
_ALIVE = re.compile(r"alive\((\d+),\((-?\d+),(-?\d+)\)\)")
_SECONDS_OF_WAITING = 0.05


@contextmanager
def solving(program: str, steps: int, options: list[str]) -> Iterator[Iterator[Model | str]]:
    """Runs clingo, and yields an iterator of its models and WAITING, OPTIMUM and EXHAUSTED.

    If clingo dies, the iterator raises LifeLogicError, so a crash is never read as "no answer".
    """
    child = subprocess.Popen(
        [sys.executable, "-P", _WORKER],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    lines: Queue[str] = Queue(maxsize=1)  # so the solver cannot run far ahead of the checks
    job = json.dumps({"program": program, "options": options})
    talk = threading.Thread(target=_talk, args=(child, job, lines), daemon=True)
    talk.start()
    try:
        yield _events(lines, steps)
    finally:
        child.kill()
        while talk.is_alive():
            with suppress(Empty):
                lines.get(timeout=0.001)


def _talk(child: "subprocess.Popen[str]", job: str, lines: Queue[str]) -> None:
    assert child.stdin and child.stdout
    with suppress(OSError), child:
        child.stdin.write(f"{job}\n")
        child.stdin.flush()
        for line in child.stdout:
            lines.put(line)
    lines.put("")


def _events(lines: Queue[str], steps: int) -> Iterator[Model | str]:
    complaint = "it was ended from outside, perhaps for lack of memory"
    while True:
        try:
            line = lines.get(timeout=_SECONDS_OF_WAITING)
        except Empty:
            yield WAITING
            continue
        if not line.endswith("\n"):
            raise LifeLogicError(f"clingo failed, so nothing is proved: {complaint}.")
        if line.startswith("model"):
            model: Model = [set() for _ in range(steps + 1)]
            for generation, column, row in _ALIVE.findall(line):
                model[int(generation)].add((int(column), int(row)))
            yield model
        elif line.strip() in (OPTIMUM, EXHAUSTED):
            yield line.strip()
        else:
            complaint = line.strip()
