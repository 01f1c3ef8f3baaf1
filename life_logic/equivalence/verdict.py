"""The result of comparing two formulations, and its report as text, HTML and JSON."""

from collections.abc import Set
from dataclasses import dataclass
from functools import partial
from operator import contains
from typing import Any

from life_logic.equivalence.blame.suspects import Suspect
from life_logic.equivalence.counterexample import Counterexample, Tabulation
from life_logic.render import html
from life_logic.render.layout import gallery
from life_logic.render.svg import neighbourhood_svg, world_svg
from life_logic.wording import counted, in_a_list, plural, state_in_words
from life_logic.world import SQUARE, Board, Cell, Grid, Rule, World, cell_text, in_reading_order
from life_logic.world.cells import shifted
from life_logic.world.neighbourhood import Neighbourhood

_MOST_NAMED = 12
_STATES = {True: "alive", False: "dead"}


@dataclass(frozen=True, repr=False)
class Verdict:
    verdict: str
    """equal (proven), different (shown), or undecided (no difference found, and no proof)."""
    covers: str = ""
    """The boards on which the two are proven equal."""
    agreement: str = ""
    """What the two sides were found to agree on."""
    basis: str = ""
    """What that proof rests on."""
    remark: str = ""
    counterexample: Counterexample | None = None
    """A small world and a cell where they differ."""
    tabulation: Tabulation | None = None
    """Where both have truth tables, the difference is printed as neighbourhoods instead."""
    obstacle: str = ""
    """Why no proof was possible."""
    sides: tuple[str, str] = ("", "")
    grid: Grid = SQUARE
    rule: Rule | None = None
    """The rule that the first side computes away from any edge, if rule notation can express it."""
    diagnosis: str = ""
    """The first side's mistake, in plain words. Empty if no known mistake fits."""
    method: str = "diagram"
    """diagram, or tests for a verdict that rests on samples."""
    interface: str | None = None
    """For clauses with names of their own, the options that would state those."""
    rule_is_the_diagnosis: bool = False
    """Whether the mistake is only another rule of counts, which `rule` gives in short."""
    blame: tuple[Suspect, ...] = ()
    """The clauses that may be at fault, the likeliest first."""

    def __str__(self) -> str:
        blocks = [f"{title}\n{world}" for title, world in self._grids()]
        blocks += [f"{case.picture(self.grid)}\n{_fates(a)}" for case, a in self.smallest()]
        parts = [self._heading(), self.summary(), gallery(blocks, 6), self._afterword()]
        for title, lines in self._accusation():
            parts.append("\n    ".join([title, *lines]))
        return "\n\n".join(part for part in parts if part)

    def __repr__(self) -> str:
        return f"<Comparison of {self.sides[0]:.60} with {self.sides[1]:.60}: {self.verdict}>"

    def _repr_html_(self) -> str:
        figures = [html.figure(world_svg(world), title) for title, world in self._grids()]
        for case, is_alive in self.smallest():
            figures.append(
                html.figure(neighbourhood_svg(case.as_states(self.grid)), _fates(is_alive))
            )
        words = [html.paragraph(self._heading()), html.paragraph(self.summary())]
        blame = [html.tree(title, lines, [], is_open=True) for title, lines in self._accusation()]
        return "".join([*words, *figures, html.paragraph(self._afterword()), *blame])

    def as_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "rule": None if self.rule is None else str(self.rule),
            "covers": self.covers or None,
            "counterexample": self._counterexample_json(),
            "blame": [suspect.as_json() for suspect in self.blame],
            "detail": self.in_one_line(),
            "diagnosis": self.diagnosis or None,
            "method": self.method,
            "interface": self.interface,
            "later_answers": None,
        }

    def in_one_line(self) -> str:
        """One line: the boards covered, the mistake or a counterexample, or the obstacle."""
        if self.verdict == "equal":
            return f"proved for {self.covers}"
        if self.verdict == "undecided":
            return self.obstacle.partition("\n")[0]
        if self.diagnosis and not self.rule_is_the_diagnosis:
            return self.diagnosis[0].lower() + self.diagnosis[1:].removesuffix(".")
        if example := self._drawn_as_a_world:
            start, fate = example.start, _fate_under_each(example)[0]
            when = f" in generation {len(example.run)}" if len(example.run) > 1 else ""
            return (
                f"on {start.board}, {_described(start)} "
                f"leaves {cell_text(example.cell)} {fate}{when}"
            )
        case, is_alive = self.smallest()[0]
        rows = " / ".join(line.strip() for line in case.picture(self.grid).split("\n"))
        edge = ", where # is beyond an edge" if case.missing else ""
        return f"{rows}  leaves the centre {_STATES[is_alive]}{edge}"

    def _counterexample_json(self) -> dict[str, Any] | None:
        if example := self._drawn_as_a_world:
            last = example.last
            fields = {
                "board": str(last.board),
                **_cells_json(last),
                "previous": in_reading_order(last.previous),
                "cell": example.cell,
                "alive": example.fates[0] == 1,
            }
            if last.rule.states > 2:
                fields["state"] = example.fates[0]
            if last.earlier:
                fields["earlier"] = list(map(in_reading_order, last.earlier))
            if len(example.run) > 1:
                fields |= {"start": _cells_json(example.start), "generation": len(example.run) - 1}
            return fields
        for case, is_alive in self.smallest():
            return {"neighbourhood": case.picture(self.grid).split("\n"), "alive": is_alive}
        return None

    def _heading(self) -> str:
        read_as = f", read as {self.interface}" if self.interface else ""
        return f"A: {self.sides[0]}{read_as}\nB: {self.sides[1]}"

    def summary(self) -> str:
        if self.verdict == "equal":
            return (
                f"Equal. They agree {self.agreement}.\n"
                f"That is a proof for every pattern and generation on {self.covers}.\n{self.basis}"
            )
        if self.verdict == "undecided":
            tried = f"No difference was found {self.agreement}".strip()
            return (
                f"Undecided. {tried}. This is no proof, and none could be given:\n{self.obstacle}"
            )
        if table := self.tabulation:
            at_edge = table.smallest()[0][0].missing
            where = " at the edge of a board (# is beyond it)" if at_edge else ""
            return (
                f"Different on {len(table.differing)} of {table.total} neighbourhoods{where}.\n"
                "The smallest, with what becomes of the centre:"
            )
        assert self.counterexample
        generation, board = len(self.counterexample.run), self.counterexample.start.board
        return f"Different, in generation {generation} on the board '{board}':"

    def _afterword(self) -> str:
        lines = []
        if example := self._drawn_as_a_world:
            one, other = _fate_under_each(example)
            lines.append(f"{cell_text(example.cell)} is {one} under A, and {other} under B.")
            if example.is_of_one_cell:
                lines.append(_about_the_start(example))
            elif not _shows_all(example):
                corner, start = tuple(span.start for span in example.view), example.start
                cells = f"Alive at the start: {_named(start.cells)}"
                if start.states.bits:
                    cells = f"At the start: {_described(start)}"
                lines.append(f"The grids show the part from {cell_text(corner)} on. {cells}.")
        if self.diagnosis:
            lines.append(f"About A: {self.diagnosis[0].lower()}{self.diagnosis[1:]}")
        if self.verdict == "different" and self.covers:
            lines.append(f"They are proven equal on {self.covers}.")
        return "\n".join([*lines, self.remark]).strip()

    def _accusation(self) -> list[tuple[str, list[str]]]:
        """The likeliest suspect, if there is one, as a title and the lines under it."""
        if not self.blame:
            return []
        first, *others = self.blame
        lines = [str(first.clause), *filter(None, [first.evidence, first.mend])]
        if numbers := [
            str(line) for line in dict.fromkeys(one.line for one in others) if line != first.line
        ]:
            lines.append(f"Less likely: {plural('line', len(numbers))} {in_a_list(numbers)}.")
        return [(f"The likeliest fault is in {first.clause.place}:", lines)]

    def _grids(self) -> list[tuple[str, World]]:
        if not (example := self._drawn_as_a_world) or not example.view:
            return []
        start, view = example.start, example.view
        later = {f"Step {n}": world.states for n, world in enumerate(example.run[1:], start=1)}
        shown = {"Start": start.states, **later, "A": example.results[0], "B": example.results[1]}
        if example.is_of_one_cell:
            shown = {"Start": start.states, **later}
        board = start.board
        if not _shows_all(example):
            board = Board("bounded", *map(len, view))
            shown = {title: shown[title].changed(partial(_part, view)) for title in shown}
        rule = start.rule.with_states(
            max(start.rule.states, *(s.highest + 1 for s in shown.values()))
        )
        return [(title, World(board, rule, s.cells, states=s)) for title, s in shown.items()]

    def smallest(self) -> list[tuple[Neighbourhood, bool]]:
        return self.tabulation.smallest() if self.tabulation else []

    @property
    def _drawn_as_a_world(self) -> Counterexample | None:
        return None if self.tabulation else self.counterexample


def _cells_json(world: World) -> dict[str, Any]:
    cells = in_reading_order(world.cells)
    states = {"states": [world.states[cell] for cell in cells]} if world.rule.states > 2 else {}
    return {"cells": cells, **states}


def _fates(is_alive_under_a: bool) -> str:
    return f"A: {_STATES[is_alive_under_a]}\nB: {_STATES[not is_alive_under_a]}"


def _fate_under_each(example: Counterexample) -> list[str]:
    if max(example.start.rule.states - 1, *example.fates) > 1:
        return [f"in state {state}" for state in example.fates]
    return [_STATES[state == 1] for state in example.fates]


def _about_the_start(example: Counterexample) -> str:
    start, cell = example.start, example.cell
    others = len(start.cells) - (cell in start.cells)
    company = f"among {counted(others, 'other cell')}" if others else "and all else is empty"
    state = state_in_words(start.states.get(cell, 0), start.rule.states)
    words = f"At the start it is {state}, {company}."
    if not example.view:
        return f"{words} They lie too far apart to draw; the JSON lists them."
    if _shows_all(example):
        return words
    corner = tuple(span.start for span in example.view)
    return f"{words} The grid shows the part from {cell_text(corner)} on."


def _shows_all(example: Counterexample) -> bool:
    board = example.start.board
    rest = zip(example.view[1:], board.size[1:], strict=False)
    has_the_rest = all(span == range(1, side + 1) for span, side in rest)
    return board.finite and has_the_rest and len(example.view[0]) >= board.columns


def _part(view: list[range], cells: Set[Cell]) -> Set[Cell]:
    """The cells in view, shifted so that the view starts at 1 on each axis."""
    seen = {cell for cell in cells if all(map(contains, view, cell))}
    return shifted(seen, *(1 - span.start for span in view))


def _described(world: World) -> str:
    further = world.states.further()
    phrases = [f"{_named(world.states.alive)} alive"] if world.states.alive or not further else []
    for state in sorted(set(further.values())):
        phrases.append(f"{_named({c for c in further if further[c] == state})} in state {state}")
    return in_a_list(phrases)


def _named(cells: Set[Cell]) -> str:
    if len(cells) > _MOST_NAMED:
        return f"a set of {len(cells):,} cells"
    return " ".join(map(cell_text, in_reading_order(cells))) or "nothing"
