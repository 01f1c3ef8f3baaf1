"""Marking, recursion and claims."""

import re
import tempfile
from functools import partial
from pathlib import Path

import life_logic as ll
from bench.measure import LIFE_LOGIC, Report, both, process, side_by_side
from life_logic.datalog.database import Database, Row
from life_logic.language.built_in import open_program
from life_logic.language.program import relations_of
from life_logic.language.syntax.pydatalog_reader import parse_clauses
from life_logic.world.cells import around

CLOSURE = """
touches(A, B) <= alive(A) & neighbour(A, Direction, B) & alive(B)
connected(A, B) <= touches(A, B)
connected(A, C) <= connected(A, B) & touches(B, C)
"""
LIVES = ("two_lines", "nine_cell_sum", "by_coordinates", "in_prolog", "with_accumulator")


def plain_rounds(world: ll.World) -> int:
    """The closure's size, by one question a round to the bare adapter."""
    database = Database()
    database.load(parse_clauses("further(A, C) <= fresh(A, B) & touches(B, C)", "rounds")[0])
    cells = world.cells
    new: set[Row] = {(a, b) for a in cells for b in around([a], 1) if b in cells and b != a}
    known, old = set(new), set[Row]()
    database.change("touches", new)
    while new:
        database.change("fresh", new, old)
        old, new = new, set(database.ask("further", (), 2, lambda steps: None)) - known
        known |= new
    return len(known)


def one_of_ten(number: int) -> str:
    """One of five Lives. Every third is wrong: it has 4 for 3."""
    text = open_program(LIVES[number % len(LIVES)]).text
    return text.replace("3", "4") if number % 3 == 0 else text


def its_own(number: int) -> str:
    """The same, with its own names for relations and variables, and with various wrong counts."""
    program = open_program(LIVES[number % len(LIVES)])
    helpers = relations_of(program).written.keys() - {"next_alive"}
    names = "|".join([r"[A-Z]\w*", *map(re.escape, helpers)])
    text = re.sub(rf"\b({names})\b", rf"\1_{number}", program.text)
    wrong = number % 3 == 0
    return re.sub(r"\b3\b", "415678"[number // 15 % 6], text) if wrong else text


def marking(report: Report) -> None:
    """Submissions with one text share their derivation, so each mix is measured."""
    for mix, text_of in ("of 10 texts", one_of_ten), ("all different", its_own):
        with tempfile.TemporaryDirectory() as folder:
            files = [Path(folder, f"submission{number}") for number in range(100)]
            for number, file in enumerate(files):
                file.write_text(text_of(number))
            mark = partial(process, LIFE_LOGIC, "compare", statuses=(0, 1))
            singles = (mark(file, "B3/S23") for file in files[: len(LIVES)])
            hundred, *ones = side_by_side(mark(*files, "B3/S23"), *singles, repeats=3)
        one = sum(ones) / len(ones)
        report.at_most(
            f"100 submissions, {mix}, against one", hundred / one, 25, both(hundred, one)
        )


def closure(report: Report) -> None:
    soup = ll.soup(0.35, (32, 32))
    ask = partial(ll.query, soup, "connected(A, B)", helpers=CLOSURE)
    assert len(ask()) == plain_rounds(soup)
    ours, plain = side_by_side(ask, partial(plain_rounds, soup), repeats=3)
    what = f"Closure over a 32x32 soup ({len(ask()):,} facts), against plain rounds"
    report.at_most(what, ours / plain, 1.5, both(ours, plain))


def claim(report: Report) -> None:
    """Whole processes, since a claim and a comparison are each derived afresh in one."""
    compare = process(LIFE_LOGIC, "compare", "rules/life.dl", "B3/S23")
    for text in "dead(C) <= is_born(C)", "N =< 8 :- neighbour_count(C, N).":
        ours, theirs = side_by_side(process(LIFE_LOGIC, "prove", text), compare)
        what = f"The claim {text} against a compare"
        report.at_most(what, ours / theirs, 1.5, both(ours, theirs))


def main() -> None:
    report = Report()
    for benchmark in marking, closure, claim:
        benchmark(report)
    report.finish()


if __name__ == "__main__":
    main()
