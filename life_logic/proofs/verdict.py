"""What a comparison of two formulations found. It prints as its report."""

from collections.abc import Set
from dataclasses import dataclass, replace
from typing import Any

from life_logic.proofs.counterexample import Counterexample
from life_logic.render import html
from life_logic.render.layout import gallery
from life_logic.render.svg import neighbourhood_svg, world_svg
from life_logic.wording import counted
from life_logic.world import Board, Cell, Rule, World, cell_text, in_reading_order
from life_logic.world.cells import shifted
from life_logic.world.neighbourhood import Neighbourhood, one_of_each_kind

_MOST_DRAWN = 18
_MOST_NAMED = 12
_STATES = {True: "alive", False: "dead"}


@dataclass(frozen=True, repr=False)
class Verdict:
    verdict: str
    """equal (proven), different (shown), or undecided (no difference found, and no proof)."""
    checked: int = 0
    """How many neighbourhoods, or else how many worlds, were tried."""
    covers: str = ""
    """The boards on which the two are proven equal."""
    agreement: str = ""
    """What they were found to agree on."""
    basis: str = ""
    """What that proof rests on."""
    remark: str = ""
    caveat: str = ""
    """A reason to think that Prolog itself would not do what was proved."""
    neighbourhoods: tuple[tuple[Neighbourhood, bool], ...] = ()
    """Where they differ, each with the first formulation's verdict."""
    counterexample: Counterexample | None = None
    """Where they differ, if a cell's immediate neighbours are not enough to show it."""
    obstacle: str = ""
    """Why no proof was possible."""
    largest: tuple[int, int] = (0, 0)
    """The most columns, and the most rows, of the boards that were tried."""
    sides: tuple[str, str] = ("", "")
    grid: str = "square"
    rule: Rule | None = None
    """What the first computes away from any edge, if rule notation can say it."""

    def __str__(self) -> str:
        blocks = [f"{title}\n{world}" for title, world in self._grids()]
        blocks += [f"{case.picture(self.grid)}\n{_fates(a)}" for case, a in self._smallest()]
        parts = [self._heading(), self._summary(), gallery(blocks, 6), self._afterword()]
        return "\n\n".join(part for part in parts if part)

    def __repr__(self) -> str:
        return f"<Comparison of {self.sides[0]:.60} with {self.sides[1]:.60}: {self.verdict}>"

    def _repr_html_(self) -> str:
        figures = [html.figure(world_svg(world), title) for title, world in self._grids()]
        for case, is_alive in self._smallest():
            figures.append(html.figure(neighbourhood_svg(case, self.grid), _fates(is_alive)))
        words = [html.paragraph(self._heading()), html.paragraph(self._summary())]
        return "".join([*words, *figures, html.paragraph(self._afterword())])

    def as_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "rule": None if self.rule is None else str(self.rule),
            "covers": self.covers or None,
            "counterexample": self._counterexample_json(),
            "detail": self.in_one_line(),
        }

    def in_one_line(self) -> str:
        """What it covers, its smallest counterexample, or what stood in the way."""
        if self.verdict == "equal":
            but = f", as Datalog; but {self.caveat}" if self.caveat else ""
            return f"proved for {self.covers}{but}"
        if self.verdict == "undecided":
            return self.obstacle.partition("\n")[0]
        if example := self.counterexample:
            start, fate = example.start, _STATES[example.cell in example.results[0]]
            before = f" after {_named(start.previous)}" if start.previous else ""
            return (
                f"on {start.board}, {_named(start.cells)} alive{before} "
                f"leaves {cell_text(example.cell)} {fate}"
            )
        case, is_alive = self._smallest()[0]
        rows = " / ".join(line.strip() for line in case.picture(self.grid).split("\n"))
        edge = ", where # is beyond an edge" if case.missing else ""
        return f"{rows}  leaves the centre {_STATES[is_alive]}{edge}"

    def _counterexample_json(self) -> dict[str, Any] | None:
        if example := self.counterexample:
            return {
                "board": str(example.start.board),
                "cells": in_reading_order(example.start.cells),
                "previous": in_reading_order(example.start.previous),
                "cell": example.cell,
                "alive": example.cell in example.results[0],
            }
        for case, is_alive in self._smallest():
            return {"neighbourhood": case.picture(self.grid).split("\n"), "alive": is_alive}
        return None

    def _heading(self) -> str:
        return "A: {}\nB: {}".format(*self.sides)

    def _summary(self) -> str:
        if self.verdict == "equal":
            return (
                f"Equal. They agree {self.agreement}.\n"
                f"That is a proof for every pattern and generation on {self.covers}.\n{self.basis}"
            )
        if self.verdict == "undecided":
            tried = "No difference was found"
            if self.checked:
                columns, rows = self.largest
                tried += (
                    f" in {counted(self.checked, 'world')}, on boards of up to {columns} columns "
                    f"and up to {rows} rows"
                )
            return (
                f"Undecided. {tried}. This is no proof, and none could be given:\n{self.obstacle}"
            )
        if example := self.counterexample:
            return f"Different, in generation 1 on the board '{example.start.board}':"
        at_edge = self._smallest()[0][0].missing
        where = " at the edge of a board (# is beyond it)" if at_edge else ""
        return (
            f"Different on {len(self.neighbourhoods)} of {self.checked} neighbourhoods{where}.\n"
            "The smallest, with what becomes of the centre:"
        )

    def _afterword(self) -> str:
        lines = []
        if example := self.counterexample:
            is_alive, view = example.cell in example.results[0], example.view
            lines.append(
                f"{cell_text(example.cell)} is {_STATES[is_alive]} under A, and "
                f"{_STATES[not is_alive]} under B."
            )
            if not _shows_all(example):
                lines.append(
                    f"The grids show the part from {cell_text((view.left, view.top))} on. "
                    f"Alive at the start: {_named(example.start.cells)}."
                )
        if self.verdict == "different" and self.covers:
            lines.append(f"They are proven equal on {self.covers}.")
        return "\n".join([*lines, self.remark]).strip()

    def _grids(self) -> list[tuple[str, World]]:
        if not (example := self.counterexample):
            return []
        start, view = example.start, example.view
        layers = {"Before": start.previous} if start.previous else {}
        layers |= {"Start": start.cells, "A": example.results[0], "B": example.results[1]}
        if _shows_all(example):
            return [(title, World(start.board, start.rule, layers[title])) for title in layers]
        part = World(Board("bounded", view.width, view.height), start.rule, set())
        return [
            (
                title,
                replace(
                    part, cells=shifted(set(filter(view.holds, cells)), 1 - view.left, 1 - view.top)
                ),
            )
            for title, cells in layers.items()
        ]

    def _smallest(self) -> list[tuple[Neighbourhood, bool]]:
        verdicts = dict(self.neighbourhoods)
        kinds = one_of_each_kind(list(verdicts), self.grid)
        drawn = (case for case in kinds[:_MOST_DRAWN] if case.population == kinds[0].population)
        return [(case, verdicts[case]) for case in drawn]


def _fates(is_alive_under_a: bool) -> str:
    return f"A: {_STATES[is_alive_under_a]}\nB: {_STATES[not is_alive_under_a]}"


def _shows_all(example: Counterexample) -> bool:
    return example.start.board.finite and example.view == example.start.board.box


def _named(cells: Set[Cell]) -> str:
    if len(cells) > _MOST_NAMED:
        return f"a set of {len(cells):,} cells"
    return " ".join(map(cell_text, in_reading_order(cells))) or "nothing"
