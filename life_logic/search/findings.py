"""What a search found, and exactly what it proved."""

from dataclasses import dataclass
from typing import Literal

from life_logic.search.options import SearchOptions
from life_logic.search.questions import Periodic, Predecessor, Question
from life_logic.world import World


@dataclass(frozen=True)
class Findings:
    """The result of a search. `str` gives its conclusion."""

    worlds: tuple[World, ...]
    complete: bool
    """Whether it is proved that there are no other answers."""
    optimal: bool
    """Whether the answers are proved the smallest, or the densest."""
    conclusion: str

    @property
    def outcome(self) -> Literal["found", "impossible", "undecided"]:
        return "found" if self.worlds else "impossible" if self.complete else "undecided"

    def __str__(self) -> str:
        return self.conclusion


def findings(
    question: Question,
    options: SearchOptions,
    rule_name: str,
    worlds: tuple[World, ...],
    complete: bool,
    optimal: bool,
    cut_short: str,
) -> Findings:
    """`rule_name` may name a program. `cut_short` says why the search ended, if early."""
    sought = question.sought(plural=len(worlds) > 1) + options.narrowing()
    among = question.cells_that_count() if isinstance(question, Predecessor) else ""
    if options.narrowing() and among:
        sought += " among the cells that can affect the box"
    if worlds:
        number = f"{len(worlds):,}" if len(worlds) > 1 else "an" if sought[0] in "ao" else "a"
        sentences = [f"Found {number} {sought}, under {rule_name}."]
        if options.optimum:
            extreme = "smaller" if options.smallest else "denser"
            sentences.append(
                f"It is proved that none is {extreme} than {worlds[0].population:,} cells{among}."
                if optimal
                else f"{cut_short}, so {worlds[0].population:,} cells is not proved the "
                f"{options.optimum}."
            )
        if complete:
            others = "others of that population" if optimal else "others"
            if isinstance(question, Periodic):
                others += ", apart from shifts, phases and the rule's symmetries"
            sentences.append(f"There are no {others}{among}.")
        elif len(worlds) != options.count and (optimal or not options.optimum):
            sentences.append(f"{cut_short}, so there may be more.")
    elif complete:
        corollary = [] if options.narrowing() else [question.corollary()]
        sentences = [f"Proved: under {rule_name} there is no {sought}.", *corollary]
    else:
        sentences = [
            f"Undecided: under {rule_name}, no {sought} was found or ruled out. {cut_short}."
        ]
    return Findings(worlds, complete, optimal, " ".join(sentences))
