"""Timing and reporting for all the benchmarks."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

LIFE_LOGIC = str(Path(sys.executable).with_name("life-logic"))
GOLLY_PATTERNS = Path(os.environ.get("GOLLY_PATTERNS", "/usr/share/golly/Patterns"))
REPEATS = int(os.environ.get("BENCH_REPEATS", "5"))

_PEAK = (
    "import resource, subprocess, sys;"
    "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def seconds(job: Callable[[], object]) -> float:
    started = time.perf_counter()
    job()
    return time.perf_counter() - started


def side_by_side(*jobs: Callable[[], object], repeats: int = REPEATS) -> list[float]:
    """The median time of each job. They take turns, so that the machine's drift hits them alike."""
    rounds = [[seconds(job) for job in jobs] for _ in range(repeats)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def process(*command: object, statuses: tuple[int, ...] = (0,)) -> Callable[[], str]:
    """A job that runs a command, and gives its output."""

    def run() -> str:
        done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
        if done.returncode not in statuses:
            raise SystemExit(f"{command} failed:\n{done.stderr}")
        return done.stdout

    return run


def peak_megabytes(*command: object) -> float:
    """The most memory that a command holds at once."""
    return int(process(sys.executable, "-c", _PEAK, *command)()) / (
        2**20 if sys.platform == "darwin" else 2**10
    )


class Report:
    """Prints figures as they come, and ends with status 1 if a target was missed."""

    def __init__(self) -> None:
        self._missed = False

    def figure(self, what: str, text: str) -> None:
        print(f"      {what}: {text}", flush=True)

    def at_least(self, what: str, value: float, target: float, detail: str = "") -> None:
        self._target(what, value, value >= target, f"at least {target:g}", detail)

    def at_most(self, what: str, value: float, target: float, detail: str = "") -> None:
        self._target(what, value, value <= target, f"at most {target:g}", detail)

    def _target(self, what: str, value: float, met: bool, target: str, detail: str) -> None:
        self._missed |= not met
        print(f"{'ok  ' if met else 'MISS'}  {what}: {value:.2f} ({target})  {detail}", flush=True)

    def finish(self) -> None:
        sys.exit(int(self._missed))


def both(ours: float, theirs: float) -> str:
    return f"{ours:.3g} s beside {theirs:.3g} s"
