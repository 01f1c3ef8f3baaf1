"""What was found about claims, and its report as text, HTML and JSON."""

from collections.abc import Mapping, Set
from dataclasses import dataclass
from operator import contains
from textwrap import indent
from typing import Any

from life_logic.language.terms import Value, term_text
from life_logic.render import html
from life_logic.render.layout import gallery
from life_logic.render.svg import world_svg
from life_logic.transition.faults import WIDEST_DRAWING
from life_logic.wording import counted
from life_logic.world import Board, Cell, World, cell_text, in_reading_order
from life_logic.world.bit_planes import changed, footprint
from life_logic.world.cells import around, extent_of, shifted

_WIDEST_VIEW, _WIDEST_VIEW_OF_THE_CUBE = 24, 6
_VACUOUS = "But its body can never hold there, and from that anything follows. Check the body."
_ANY_PAST = "A claim is about every world, with any past. A run may never lead to this one."


@dataclass(frozen=True)
class Refutation:
    """A smallest world in which a claim's body holds and its head does not."""

    world: World
    bindings: Mapping[str, Value]
    named_cells: tuple[Cell, ...]
    """The cells of the board that the claim's variables stand for."""

    @property
    def cells(self) -> list[Cell]:
        return in_reading_order(self.world.cells)

    def as_json(self) -> dict[str, Any]:
        world = self.world
        fields = {"board": str(world.board), "cells": self.cells, "bindings": dict(self.bindings)}
        optional = {
            "states": [world.states[cell] for cell in self.cells] if world.rule.states > 2 else [],
            "previous": in_reading_order(world.previous),
            "earlier": list(map(in_reading_order, world.earlier)),
        }
        return fields | {key: value for key, value in optional.items() if value}

    def summary(self) -> str:
        values = ", ".join(f"{name} = {term_text(v)}" for name, v in self.bindings.items())
        where = self.world.board.in_words
        return f"Refuted on {where}{f', with {values}' if values else ''}."

    def pictures(self) -> list[tuple[str, World]]:
        """The world and its past, each with a title. Of a large board they show a part."""
        world, title = self.world, "A smallest world"
        widest = _WIDEST_VIEW if world.rule.grid.is_flat else _WIDEST_VIEW_OF_THE_CUBE
        if world.rule.grid.is_wide and max(map(len, self._extent()), default=0) > WIDEST_DRAWING:
            return []
        if not world.board.finite or max(world.board.size) > widest:
            shown = {*footprint(world), *self.named_cells} or {world.rule.grid.origin}
            view = extent_of({cell for cell in around(shown, 1) if cell in world.board} or shown)
            title += f", from {cell_text(tuple(span.start for span in view))} on"

            def part(cells: Set[Cell]) -> Set[Cell]:
                seen = {cell for cell in cells if all(map(contains, view, cell))}
                return shifted(seen, *(1 - span.start for span in view))

            world = changed(world, part, board=Board("bounded", *map(len, view)))
        earlier = [
            (f"Alive {counted(ago, 'generation')} before", World(world.board, world.rule, cells))
            for ago, cells in enumerate(world.past, start=1)
        ]
        return [(title, world), *earlier]

    def _extent(self) -> list[range]:
        shown = {*footprint(self.world), *self.named_cells}
        return extent_of(shown) if shown else []


@dataclass(frozen=True, repr=False)
class Finding:
    claim: str
    verdict: str
    """proved, refuted or undecided."""
    covers: str = ""
    """The boards on which the claim is proved. One that is refuted at a wall may have some."""
    counterexample: Refutation | None = None
    remark: str = ""
    """Why some boards, or all, were not settled."""
    is_vacuous: bool = False
    """Whether the claim is proved only because its body can never hold."""

    def __str__(self) -> str:
        pictures = gallery([f"{title}:\n{world}" for title, world in self._pictures()], 3)
        lines = [self.summary(), pictures, *self.notes()]
        return f"{self.claim}\n" + indent("\n".join(filter(None, lines)), "    ")

    def __repr__(self) -> str:
        return f"<Claim {self.claim:.100}: {self.verdict}>"

    def _repr_html_(self) -> str:
        figures = [html.figure(world_svg(world), title) for title, world in self._pictures()]
        parts = [html.paragraph(self.summary()), *figures, *map(html.paragraph, self.notes())]
        return html.tree(self.claim, [], parts, is_open=True)

    def as_json(self) -> dict[str, Any]:
        return {
            "claim": self.claim,
            "verdict": self.verdict,
            "covers": self.covers or None,
            "counterexample": self.counterexample and self.counterexample.as_json(),
            "vacuous": self.is_vacuous,
            "detail": "\n".join([self.summary(), *self.notes()]),
        }

    def summary(self) -> str:
        if self.counterexample:
            return self.counterexample.summary()
        return f"Proved for every world on {self.covers}." if self.covers else "Undecided."

    def notes(self) -> list[str]:
        notes = [_VACUOUS] if self.is_vacuous else []
        if self.counterexample and not self._pictures():
            cells = counted(self.counterexample.world.population, "cell")
            notes.append(f"A smallest world has {cells}, and is too wide to draw.")
        if self.counterexample and self.counterexample.world.past:
            notes.append(_ANY_PAST)
        if self.counterexample and self.covers:
            notes.append(f"It does hold on {self.covers}.")
        return [*notes, self.remark] if self.remark else notes

    def _pictures(self) -> list[tuple[str, World]]:
        return self.counterexample.pictures() if self.counterexample else []


class Findings(list[Finding]):
    """A finding for each claim, in order."""

    @property
    def verdict(self) -> str:
        """refuted if any claim is; otherwise undecided if any is; otherwise proved."""
        verdicts = {finding.verdict for finding in self}
        return next((one for one in ("refuted", "undecided") if one in verdicts), "proved")

    @property
    def counterexample(self) -> Refutation | None:
        """That of the first claim that is refuted."""
        return next((one.counterexample for one in self if one.counterexample), None)

    def __str__(self) -> str:
        return "\n\n".join(map(str, self))

    def _repr_html_(self) -> str:
        return "".join(finding._repr_html_() for finding in self)
