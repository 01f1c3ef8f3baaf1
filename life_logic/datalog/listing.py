"""The text of a linked program, as `rules show` prints it."""

from collections.abc import Iterable, Iterator
from typing import cast

from life_logic.datalog.linking import LinkedProgram
from life_logic.language.built_in import rule_file
from life_logic.language.clauses import Atom
from life_logic.language.program import rule_file_of

_LISTS_OF_COUNTS = ("birth_config", "survival_config")
_MOST_COUNTS_IN_A_ROW = 1_000


def listing_of(linked: LinkedProgram) -> str:
    """The source of the program and its rule files, then the facts that they read."""
    sections = [(linked.program.source, linked.program.text)]
    if rule_file_of(linked.program):  # its lines are among the facts
        sources = dict.fromkeys(clause.place.source for clause in linked.own.stated)
        sections = [(name, rule_file(name.removeprefix("rules/"))) for name in sources]
    sections += [(f"rules/{name}", rule_file(name)) for name in linked.files]
    if facts := "\n".join(_fact_lines(linked)):
        sections.append(("facts from the rule and the board", facts))
    return "\n\n".join(f"# ==== {title} ====\n\n{text.strip()}" for title, text in sections)


def _fact_lines(linked: LinkedProgram) -> Iterator[str]:
    used = linked.relations.used_by([linked.goal])
    for name, rows in linked.facts.items():
        if name not in used:
            continue
        if name in _LISTS_OF_COUNTS:
            yield from _count_lines(name, (cast(int, count) for (count,) in rows))
        else:
            yield from (f"+{Atom(name, row)}" for row in rows)


def _count_lines(name: str, counts: Iterable[int]) -> Iterator[str]:
    """A wide rule may list a million counts, so a long run of them is given by its two ends."""
    runs: list[list[int]] = []
    for count in counts:
        if runs and runs[-1][-1] == count - 1:
            runs[-1].append(count)
        else:
            runs.append([count])
    for run in runs:
        if len(run) > _MOST_COUNTS_IN_A_ROW:
            yield f"+{name}({run[0]})"
            yield f"# and a fact for each of the {len(run) - 2:,} counts between these two"
            yield f"+{name}({run[-1]})"
        else:
            yield from (f"+{name}({count})" for count in run)
