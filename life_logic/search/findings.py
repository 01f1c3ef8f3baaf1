"""What a search found, and exactly what it proved."""

from dataclasses import dataclass
from typing import Literal

from life_logic.search.questions import Periodic, Predecessor, Question
from life_logic.search.wishes import Wishes
from life_logic.world import World


@dataclass(frozen=True)
class Findings:
    """It prints as its conclusion."""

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
    wishes: Wishes,
    law: str,
    worlds: tuple[World, ...],
    complete: bool,
    optimal: bool,
    cut_short: str,
) -> Findings:
    """`law` names the rule or program, and `cut_short` says why the search ended, if early."""
    sought = question.sought(plural=len(worlds) > 1) + wishes.narrowing()
    if wishes.narrowing() and isinstance(question, Predecessor) and question.orphan:
        sought += " among the cells that can affect the box"
    if worlds:
        number = f"{len(worlds):,}" if len(worlds) > 1 else "an" if sought[0] in "ao" else "a"
        sentences = [f"Found {number} {sought}, under {law}."]
        if wishes.optimum:
            extreme = "smaller" if wishes.smallest else "denser"
            sentences.append(
                f"It is proved that none is {extreme} than {worlds[0].population:,} cells."
                if optimal
                else f"{cut_short}, so {worlds[0].population:,} cells is not proved the "
                f"{wishes.optimum}."
            )
        if complete:
            alike = ", apart from shifts, phases and the rule's symmetries"
            size = " of that population" * optimal
            sentences.append(f"There are no others{size}{alike * isinstance(question, Periodic)}.")
        elif len(worlds) != wishes.count and (optimal or not wishes.optimum):
            sentences.append(f"{cut_short}, so there may be more.")
    elif complete:
        moral = [] if wishes.narrowing() else [question.moral()]
        sentences = [f"Proved: under {law} there is no {sought}.", *moral]
    else:
        sentences = [f"Undecided: under {law}, no {sought} was found or ruled out. {cut_short}."]
    return Findings(worlds, complete, optimal, " ".join(sentences))
