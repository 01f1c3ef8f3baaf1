"""The census beside python-lifelib, on Dask beside local workers, and its memory.

LIFELIB_PYTHON names a Python that has python-lifelib. Run: python -m bench.census
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import life_logic as ll
from bench.measure import LIFE_LOGIC, Report, both, peak_megabytes, process, seconds, side_by_side

SOUPS, PEER_SOUPS, REPEATS = 10_000, 500, 3
CORES = os.cpu_count() or 1
CENSUS = (LIFE_LOGIC, "census", "--format", "json", "--soups")


def peer_rate(python: str) -> float:
    """Soups a second, without its start-up."""
    worlds = (ll.soup(0.5, (16, 16), seed=seed, board="plane") for seed in range(PEER_SOUPS))
    texts = (str(ll.dumps(world, "rle")).splitlines() for world in worlds)
    soups = "\n".join("".join(line for line in lines if line[0] not in "#x") for lines in texts)
    script = Path(__file__).with_name("lifelib_census.py")
    done = subprocess.run([python, script], input=soups, capture_output=True, text=True, check=True)
    return PEER_SOUPS / float(json.loads(done.stdout.splitlines()[-1])["seconds"])


def beside_lifelib(report: Report) -> None:
    python = os.environ.get("LIFELIB_PYTHON")
    if not python:
        report.figure("beside python-lifelib", "not measured: LIFELIB_PYTHON is not set")
        return
    ours = process(*CENSUS, SOUPS, "--workers", 1), process(*CENSUS, SOUPS)
    rounds = [[peer_rate(python), *(SOUPS / seconds(job) for job in ours)] for _ in range(REPEATS)]
    theirs, *rates = map(statistics.median, zip(*rounds, strict=True))
    for where, rate in zip(("one core", f"{CORES} cores"), rates, strict=True):
        detail = f"{rate:,.0f} soups a second beside {theirs:,.0f}"
        report.at_least(f"{where}, against python-lifelib on one", rate / theirs, 10, detail)


@contextmanager
def dask_cluster() -> Iterator[str]:
    """A scheduler and a worker for each core, on the loopback interface."""
    from distributed import Client

    dask = str(Path(sys.executable).with_name("dask"))
    private = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:
        file = f"{stack.enter_context(tempfile.TemporaryDirectory())}/scheduler.json"
        for role in (
            ["scheduler", "--port", "0"],
            ["worker", "--nworkers", str(CORES), "--nthreads", "1"],
        ):
            command = [dask, *role, *private, "--scheduler-file", file]
            started = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            stack.callback(started.terminate)
        with Client(scheduler_file=file, timeout=60) as client:
            client.wait_for_workers(CORES)
            address = client.scheduler.address
        yield address


def on_dask(report: Report) -> None:
    with dask_cluster() as address:
        # Each turn has new soups, or Dask's workers would know all their clusters already.
        seeds = iter(range(2 * REPEATS))
        remote, local = side_by_side(
            lambda: process(*CENSUS, SOUPS, "--seed", next(seeds) // 2, "--scheduler", address)(),
            lambda: process(*CENSUS, SOUPS, "--seed", next(seeds) // 2)(),
            repeats=REPEATS,
        )
    report.at_most("Dask, against local workers", remote / local, 1.3, both(remote, local))


def memory(report: Report) -> None:
    few, many = (peak_megabytes(*CENSUS, soups) for soups in (16_000, 64_000))
    report.figure("the largest process", f"{few:.0f} MB for 16,000 soups, {many:.0f} MB for 64,000")


def main() -> None:
    report = Report()
    for measure in beside_lifelib, on_dask, memory:
        measure(report)
    report.finish()


if __name__ == "__main__":
    main()
