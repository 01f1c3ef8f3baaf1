"""How often blame names the right clause first, when one slip is planted in an example program."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

import life_logic as ll
from bench.measure import Report
from life_logic.language.built_in import open_program
from life_logic.language.program import clauses_in
from life_logic.language.terms import MADE_UP

REFERENCES = {
    "two_lines": "B3/S23",
    "life": "B3/S23",
    "cell_by_cell": "B3/S23",
    "nine_cell_sum": "B3/S23",
    "no_arithmetic": "B3/S23",
    "by_coordinates": "B3/S23",
    "with_accumulator": "B3/S23",
    "through_time": "B3/S23",
    "in_prolog": "B3/S23",
    "hex_directions": "B2o/S2m34H",
    "brians_brain": "brians_brain",
    "three_back": "three_back",
    "wireworld": "WireWorld",
}
_CALL = r"\w+\([^()]*\)"
_GOAL = rf"(?:~?{_CALL}|\((?:[^()]|{_CALL})*\))"
SLIPS: list[tuple[str, str, Callable[[str], list[str]]]] = [
    ("a bound", r"(?<![\w-])[2-9]\b", lambda found: [str(int(found) + 1), str(int(found) - 1)]),
    ("a bound", r" < ", lambda found: [" <= "]),
    ("an offset", r"(?<![\w])-1\b", lambda found: ["0", "-2"]),
    ("an offset", r"(?<![\w-])[01]\b", lambda found: [str(int(found) + 1)]),
    ("an offset", r'"(?:n|e|s|w|se)"(?=\))', lambda found: ['"nw"']),
    ("a lost negation", r"~|\\\+ ", lambda found: [""]),
    ("a lost negation", r"!=|\\=", lambda found: ["=="]),
    ("a dropped goal", rf"& {_GOAL}|(?<=<= ){_GOAL} & ", lambda found: [""]),
    ("a dropped goal", r"(?m)(?<=^    ).*,$|, alive\(\w+, \w+\)", lambda found: [""]),
]


class Mutant(NamedTuple):
    name: str
    slip: str
    line: int
    program: ll.Program


def mutants(name: str) -> Iterator[Mutant]:
    """Each program that is one slip away from this example, and can still be read."""
    example = open_program(name)
    text = re.sub(r"(?m)[#%].*", "", example.text)
    starts = [one.place.line for one in clauses_in(example) if MADE_UP not in one.head.name]
    for slip, pattern, replacements in SLIPS:
        for found in re.finditer(pattern, text):
            line = text.count("\n", 0, found.start()) + 1
            for replacement in replacements(found[0]):
                changed = text[: found.start()] + replacement + text[found.end() :]
                try:
                    program = ll.Program(changed, "mutant")
                except ll.TextError:
                    continue
                yield Mutant(name, slip, max(start for start in starts if start <= line), program)


def blamed_lines(mutant: Mutant) -> list[int] | None:
    """The first line of each suspect; None if the slip is not shown to make a difference."""
    try:
        found = ll.compare(mutant.program, REFERENCES[mutant.name], timeout=10)
    except ll.LifeLogicError:  # such as two states for one cell
        return None
    return [suspect.line for suspect in found.blame] if found.verdict == "different" else None


def main() -> None:
    planted, first, listed = Counter[str](), Counter[str](), Counter[str]()
    for name in REFERENCES:
        for mutant in mutants(name):
            if (lines := blamed_lines(mutant)) is not None:
                groups = ["all", mutant.slip, name]
                planted.update(groups)
                first.update(groups if lines[:1] == [mutant.line] else [])
                listed.update(groups if mutant.line in lines else [])
    for group, count in sorted(planted.items()):
        print(f"{group}: first in {first[group]} of {count}, listed in {listed[group]}")
    report = Report()
    detail = f"{first['all']} of {planted['all']}"
    report.at_least("The planted clause comes first", first["all"] / planted["all"], 0.8, detail)
    report.finish()


if __name__ == "__main__":
    main()
