"""The compiled engine beside bgolly's QuickLife. Every pair of results is checked to be equal."""

import os
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

import life_logic as ll
from bench.measure import (
    GOLLY_PATTERNS,
    LIFE_LOGIC,
    Report,
    both,
    peak_megabytes,
    process,
    seconds,
    side_by_side,
)
from life_logic.world.cells import bounding_box, shifted

SLOW_REPEATS = 3  # bgolly takes a quarter of a minute on a torus


def stepping(
    world: ll.World, generations: int, threads: int = 0, engine: str = "compiled"
) -> Callable[[], ll.World]:
    """From packed cells to packed cells. The first call, which compiles, is made here."""

    def job() -> ll.World:
        os.environ["LIFE_LOGIC_THREADS"] = str(threads or "")
        return ll.advance(world, generations, engine=engine)

    job()
    return job


def shape_of(path: Path) -> object:
    """bgolly's output has lost its position, so results are compared from their corners."""
    cells = ll.load(path).cells
    box = bounding_box(cells)
    return shifted(cells, -box.left, -box.top) if box else cells


def race(
    report: Report,
    what: str,
    path: Path,
    generations: int,
    alone: float = 0,
    whole: float = 0,
    engine: str = "compiled",
) -> None:
    """Time stepping alone, the whole process, or both, against their targets."""
    world = ll.load(path)
    with tempfile.TemporaryDirectory() as folder:
        ours, theirs = Path(folder, "ours.rle"), Path(folder, "theirs.rle")
        golly = process("bgolly", "-q", "-q", "-m", generations, "-o", theirs, path)
        run = process(LIFE_LOGIC, "run", path, "-n", generations, "-o", ours)
        run()  # fills the table cache
        jobs = (
            golly,
            process("bgolly", "-q", "-q", "-m", 0, path),
            run,
            stepping(world, generations, engine=engine),
        )
        total, reading, our_total, our_steps = side_by_side(
            *jobs, repeats=SLOW_REPEATS if world.board.finite else 5
        )
        assert shape_of(ours) == shape_of(theirs) and jobs[-1]() == ll.load(ours), what
        if alone:
            report.at_least(
                f"{what}, stepping alone",
                (total - reading) / our_steps,
                alone,
                both(our_steps, total - reading),
            )
        if whole:
            report.at_least(
                f"{what}, whole process", total / our_total, whole, both(our_total, total)
            )
            cache, os.environ["LIFE_LOGIC_CACHE"] = os.environ["LIFE_LOGIC_CACHE"], folder
            report.figure("the same with an empty cache", f"{seconds(run):.3g} s")
            os.environ["LIFE_LOGIC_CACHE"] = cache


def numpy_slices(world: ll.World, generations: int) -> "np.typing.NDArray[np.bool_]":
    """The usual NumPy program for Life on a torus, a byte a cell."""
    cells = world.to_array()
    for _ in range(generations):
        padded = np.pad(cells.view(np.uint8), 1, mode="wrap")
        rows = padded[:-2] + padded[1:-1] + padded[2:]
        total = rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:]
        cells = (total == 3) | (total == 4) & cells
    return cells


def against_golly(report: Report, folder: Path) -> None:
    def soup(side: int, board: str, rule: str = "B3/S23") -> Path:
        ll.save(ll.soup(0.35, (side, side), board=board, rule=rule), path := folder / "soup.rle")
        return path

    race(report, "4096x4096 soup on the plane, 2,000 generations", soup(4096, "plane"), 2000, 5, 6)
    race(
        report,
        "breeder.lif, 10,000 generations",
        GOLLY_PATTERNS / "Life/Breeders/breeder.lif",
        10_000,
        whole=1,
    )
    lidka = GOLLY_PATTERNS / "Life/Methuselahs/lidka-predecessor.rle"
    race(report, "lidka-predecessor.rle, 30,000 generations", lidka, 30_000, alone=1, engine="auto")
    race(report, "2048x2048 torus, 1,000 generations", soup(2048, "torus"), 1000, whole=15)
    for rule in "B2/S34H", "B3678/S34678", "B3/S2-i34q":
        race(report, f"2048x2048 torus under {rule}", soup(2048, "torus", rule), 1000, alone=10)


def twice_at_once(job: Callable[[], object]) -> None:
    with ThreadPoolExecutor(1) as other:
        running = other.submit(job)
        job()
        running.result()


def scaling(report: Report) -> None:
    huge = "--random", 0.35, "--seed", 0, "--size", "16384x16384", "--board", "torus"
    peak = peak_megabytes(LIFE_LOGIC, "run", *huge, "-n", 100, "--last", "--format", "csv")
    report.at_most("Megabytes for a 16384x16384 torus", peak, 400)
    for board in "plane", "torus":
        large, small = (ll.soup(0.35, (side, side), board=board) for side in (4096, 1295))
        more, less = side_by_side(stepping(large, 2000), stepping(small, 2000))
        single = stepping(large, 2000, 1)
        one, two, pair = side_by_side(
            single, stepping(large, 2000, 2), partial(twice_at_once, single), repeats=11
        )
        report.at_most(f"Time for ten times the cells, {board}", more / less, 13, both(more, less))
        report.at_least(
            f"Two threads against one at 4096x4096, {board}", one / two, 1.6, both(two, one)
        )
        report.figure("what the machine allows: two separate runs at once", f"{2 * one / pair:.2f}")


def other_engines(report: Report) -> None:
    large, small = (ll.soup(0.35, (side, side), board="torus") for side in (2048, 100))
    assert np.array_equal(numpy_slices(large, 20), stepping(large, 20)().to_array())
    jobs: dict[str, tuple[Callable[[], object], int]] = {
        "compiled": (stepping(large, 2000), 2048**2 * 2000),
        "NumPy slices": (partial(numpy_slices, large, 50), 2048**2 * 50),
        "Datalog": (partial(ll.advance, small, engine="datalog"), 100**2),
    }
    times = side_by_side(*(job for job, _ in jobs.values()), repeats=SLOW_REPEATS)
    for (name, (_, cells)), time in zip(jobs.items(), times, strict=True):
        report.figure(f"Cells a second on a torus, {name}", f"{cells / time:.2g}")


def main() -> None:
    report = Report()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["LIFE_LOGIC_CACHE"] = folder
        scaling(report)
        other_engines(report)
        against_golly(report, Path(folder))
    report.finish()


if __name__ == "__main__":
    main()
