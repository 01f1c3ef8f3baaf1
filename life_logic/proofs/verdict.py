"""What a comparison of two formulations found. It prints as its report."""

from dataclasses import dataclass

from life_logic.render import html
from life_logic.render.layout import gallery
from life_logic.render.svg import neighbourhood_svg, world_svg
from life_logic.world import World
from life_logic.world.neighbourhood import Neighbourhood, one_of_each_kind

_MOST_DRAWN = 18
_STATES = {True: "alive", False: "dead"}


@dataclass(frozen=True, repr=False)
class Verdict:
    verdict: str
    """equal (proven), different (shown), or undecided (no difference found, and no proof)."""
    checked: int
    """How many neighbourhoods, or else how many boards, were tried."""
    covers: str = ""
    """The boards on which the two are proven equal."""
    neighbourhoods: tuple[tuple[Neighbourhood, bool], ...] = ()
    """Where they differ, each with the first formulation's verdict."""
    worlds: tuple[World, World, World] | None = None
    """For a program that is not local: a start, and the two different worlds that it leads to."""
    obstacle: str = ""
    """Why no proof was possible."""
    sides: tuple[str, str] = ("", "")
    grid: str = "square"

    def __str__(self) -> str:
        blocks = [f"{title}\n{world}" for title, world in self._grids()]
        blocks += [f"{case.picture(self.grid)}\n{fates}" for case, fates in self._smallest()]
        parts = [self._heading(), self._summary(), gallery(blocks, 6), self._remark()]
        return "\n\n".join(part for part in parts if part)

    def __repr__(self) -> str:
        return f"<Comparison of {self.sides[0]:.60} with {self.sides[1]:.60}: {self.verdict}>"

    def _repr_html_(self) -> str:
        figures = [html.figure(world_svg(world), title) for title, world in self._grids()]
        figures += [html.figure(neighbourhood_svg(n, self.grid), f) for n, f in self._smallest()]
        words = [html.paragraph(self._heading()), html.paragraph(self._summary())]
        return "".join([*words, *figures, html.paragraph(self._remark())])

    def _heading(self) -> str:
        return "A: {}\nB: {}".format(*self.sides)

    def _summary(self) -> str:
        if self.verdict == "equal":
            return (
                f"Equal. They agree on all {self.checked} neighbourhoods of the {self.grid} grid.\n"
                f"That is a proof for every pattern and generation on {self.covers}."
            )
        if self.verdict == "undecided":
            return (
                f"No difference was found on {self.checked} seeded boards. This is no proof, and "
                f"none can be given:\n{self.obstacle}"
            )
        if self.worlds:
            start, one, _ = self.worlds
            return f"Different, in generation {one.generation} on the board '{start.board}':"
        where = " at the edge of a board (# is beyond it)" if self._smallest()[0][0].missing else ""
        return (
            f"Different on {len(self.neighbourhoods)} of {self.checked} neighbourhoods{where}.\n"
            "The smallest, with what becomes of the centre:"
        )

    def _remark(self) -> str:
        if self.verdict == "different" and self.covers:
            return f"They are proven equal on {self.covers}."
        return ""

    def _grids(self) -> list[tuple[str, World]]:
        return list(zip(("Start", "A", "B"), self.worlds or (), strict=False))

    def _smallest(self) -> list[tuple[Neighbourhood, str]]:
        verdicts = dict(self.neighbourhoods)
        kinds = one_of_each_kind(list(verdicts), self.grid)
        return [
            (case, f"A: {_STATES[verdicts[case]]}\nB: {_STATES[not verdicts[case]]}")
            for case in kinds[:_MOST_DRAWN]
            if case.population == kinds[0].population
        ]
