"""Searches as whole processes, beside the plain encoding on cadical.

Each target is judged twice: against writing the clauses and solving them, which is the same job,
and against cadical alone on a file written beforehand.
"""

import os
import statistics
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import life_logic as ll
from bench import plain_encoding
from bench.measure import LIFE_LOGIC, Report, both, process, seconds, side_by_side

SHIPS = [
    ("B3/S23", (5, 5), 4, (1, 1), True),
    ("B3/S23", (7, 6), 4, (2, 0), True),
    ("B3/S23", (16, 6), 3, (0, 1), True),
    ("B3/S23", (6, 6), 3, (1, 0), False),
    ("B2o/S2m34H", (7, 7), 4, (0, -2), True),
]
SOUPS = 9


def race(
    report: Report, cnf: Path, encode: Callable[[], str], exists: bool, *question: object
) -> tuple[float, float, float]:
    """Our time, cadical's, and that of writing its clauses. Both must reach the known verdict."""
    writing = seconds(lambda: cnf.write_text(encode()))
    ours, theirs = side_by_side(
        process(LIFE_LOGIC, "search", *question, statuses=(0 if exists else 1,)),
        process("cadical", "-q", cnf, statuses=(10 if exists else 20,)),
    )
    name = " ".join(word.name if isinstance(word, Path) else str(word) for word in question)
    report.figure(name, f"{both(ours, theirs)}, after {writing:.3g} s of encoding")
    return ours, theirs, writing


def judge(report: Report, what: str, target: float, *times: float) -> None:
    ours, solving, writing = times
    for peer, theirs in ("encoding and cadical", writing + solving), ("cadical alone", solving):
        report.at_most(f"{what} against {peer}", ours / theirs, target, both(ours, theirs))


def main(folder: Path) -> None:
    report = Report()
    timed = partial(race, report, folder / "question.cnf")
    times = [
        timed(
            partial(plain_encoding.spaceship, ll.parse_rule(rule), size, period, shift),
            exists,
            *("spaceship", "--size", "{}x{}".format(*size), "--period", period),
            *("--shift", "{},{}".format(*shift), "--rule", rule),
        )
        for rule, size, period, shift, exists in SHIPS
    ]
    path = Path(os.environ["LIFE_LOGIC_CORPUS"], "rle/gardenofeden3.rle")
    eden = ll.load(path)
    encode = partial(plain_encoding.parent, eden.rule, eden.cells, eden.box.widened(1), eden.box)
    times.append(timed(encode, False, "predecessor", path, "--orphan"))
    judge(report, "All six", 1, *map(sum, zip(*times, strict=True)))

    times = []
    for seed in range(SOUPS):
        world = ll.advance(ll.soup(0.35, (24, 24), seed=seed, board="plane"))
        ll.save(world, path := folder / f"soup-{seed}.rle")
        bounds = world.box.widened(2)
        encode = partial(plain_encoding.parent, world.rule, world.cells, bounds, bounds.widened(1))
        times.append(timed(encode, True, "predecessor", path, "--margin", 2))
    judge(report, "A soup's parent", 2, *map(statistics.mean, zip(*times, strict=True)))
    report.finish()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
