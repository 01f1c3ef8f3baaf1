"""The Datalog engine beside the Prolog reconstruction."""

import sys
from collections.abc import Callable

import life_logic as ll
from bench.measure import LIFE_LOGIC, Report, both, peak_megabytes, process, side_by_side
from life_logic.crosscheck import swipl
from life_logic.crosscheck.oracles import RECONSTRUCTION
from life_logic.exports.prolog import quoted


def datalog(world: ll.World, generations: int = 1) -> Callable[[], ll.World]:
    """Setting up the engine is part of the job."""
    return lambda: ll.advance(world, generations, engine="datalog")


def prolog(world: ll.World) -> Callable[[], str]:
    """One generation, with nothing printed but its population."""
    cells, board = [list(cell) for cell in world.cells], world.board
    goal = (
        f"dalsigenerace({cells}, {board.columns}, {board.rows}, New, [3], [2,3]), length(New, "
        "N), write(N)"
    )
    load = f":- consult({quoted(str(RECONSTRUCTION))})."
    return lambda: swipl.output_of(load, goal, 600, "the reconstruction")


def main() -> None:
    report = Report()
    for size in (20, 20), (62, 40), (100, 100):
        soup = ll.soup(0.35, size)
        assert datalog(soup)().population == int(prolog(soup)())
        ours, theirs = side_by_side(datalog(soup), prolog(soup), repeats=3)
        report.figure(
            "One generation at {}x{}, Datalog beside Prolog".format(*size), both(ours, theirs)
        )
    report.at_least("Times as fast as Prolog at 100x100", theirs / ours, 10)

    # Both boards are too large for their geometry to be kept from one run to the next.
    large, small = side_by_side(
        datalog(ll.soup(0.35, (110, 100))), datalog(ll.soup(0.35, (44, 25)))
    )
    report.at_most("Time for ten times the cells", large / small, 13, both(large, small))

    large, small = side_by_side(*(datalog(ll.load("glider", size=(n, n)), 20) for n in (1000, 10)))
    report.at_most("A glider on 1000x1000 against 10x10", large / small, 2, both(large, small))

    # Every generation is shown, so that no lap of the cycle is skipped.
    run = (LIFE_LOGIC, "run", "row", "--format", "csv", "--engine", "datalog", "-n")
    long, short = peak_megabytes(*run, 1000), peak_megabytes(*run, 50)
    report.at_most(
        "Memory after 1,000 generations against 50", long / short, 1.05, f"{long:.1f} MB"
    )

    ours, theirs = side_by_side(
        process(LIFE_LOGIC, "run", "glider"),
        process(sys.executable, "-c", "import click"),
        repeats=11,
    )
    report.at_most("`run glider` against importing click", ours / theirs, 10, both(ours, theirs))
    report.finish()


if __name__ == "__main__":
    main()
