"""The example formulations side by side, and the cost of proving two of them equal."""

from functools import partial

import life_logic as ll
from bench.measure import Report, both, side_by_side
from life_logic.language.built_in import open_program
from life_logic.transition.derivation import forget_derivations

NAMES = ("life", "two_lines", "cell_by_cell", "nine_cell_sum", "no_arithmetic")


def compare_afresh(first: str, second: str) -> None:
    forget_derivations()
    assert ll.compare(open_program(first), open_program(second)).verdict == "equal"


def main() -> None:
    report, soup = Report(), ll.soup(0.35, (100, 100))
    jobs = [
        partial(ll.advance, soup, program=open_program(name), engine="datalog") for name in NAMES
    ]
    assert len({job() for job in jobs}) == 1
    times = dict(zip(NAMES, side_by_side(*jobs, repeats=3), strict=True))
    for name, time in times.items():
        figures = f"{time:.2f} s, {time / times['life']:.1f} times life.dl's"
        steps = ll.profile(soup, program=name).steps
        report.figure(f"One generation at 100x100, {name}", f"{figures}; {steps:,} steps")
    report.at_most("two_lines against life.dl", times["two_lines"] / times["life"], 2)

    three = partial(ll.advance, ll.soup(0.35, (62, 40)), 3, engine="datalog")
    *proofs, run = side_by_side(
        *(partial(compare_afresh, "life", name) for name in NAMES[1:]), three
    )
    for name, proof in zip(NAMES[1:], proofs, strict=True):
        report.at_most(
            f"compare life {name}, against three 62x40 generations",
            proof / run,
            1,
            both(proof, run),
        )
    report.finish()


if __name__ == "__main__":
    main()
