"""The result of a cross-check, as a text report or as JSON."""

from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from life_logic.crosscheck.explanation import Example
from life_logic.crosscheck.soups import Coverage
from life_logic.crosscheck.surroundings import neighbourhood_of
from life_logic.crosscheck.trace import Difference, Trace, is_flat_with_two_states
from life_logic.render.layout import side_by_side
from life_logic.wording import counted
from life_logic.world import Board, Box, Cell, World, bounding_box, cell_text, in_reading_order
from life_logic.world.states import States
from life_logic.world.text import text_grid

CELLS_NAMED = 12
_WIDEST_VIEW = 200

LaterAnswers = Literal["none", "same", "wrong"]

_ON_BACKTRACKING = {
    "same": "On backtracking it gives the same generation again.",
    "wrong": "That is a step's first answer. Its later answers, on backtracking, are wrong.",
}


class Findings(NamedTuple):
    """What is known of someone's program."""

    interface: str
    """As the options that would state it."""
    board: str
    method: str
    """clingo for a proof, or else tests."""
    later_answers: LaterAnswers | None
    proof: str
    """What clingo proved, if it was asked."""


class Failure(NamedTuple):
    """A start from which a program gives no world."""

    start: World
    trouble: str
    message: str


@dataclass(frozen=True, repr=False)
class Crosscheck:
    oracle: str
    """What the engine was compared with."""
    name: str
    trace: Trace
    generations: range
    difference: Difference | None = None
    failure: Failure | None = None
    example: Example | None = None
    cause: str = ""
    """The diagnosis of the oracle's mistake. Empty if there is none."""
    coverage: Coverage | None = None
    fails_when_extinct: bool = False
    """Whether the program fails where it should give an empty world."""
    findings: Findings | None = None
    more: tuple["Crosscheck", ...] = ()
    """The further checks of the same call: other patterns, and soups."""
    is_a_sample: bool = False
    """Whether the report warns that agreement holds only for the worlds checked."""

    @property
    def differs(self) -> bool:
        """Whether this check found a difference. Those in `more` do not count."""
        return bool(self.difference or self.failure)

    @property
    def verdict(self) -> str:
        return "differs" if any(one.differs for one in self.each()) else "agrees"

    @property
    def interface(self) -> str | None:
        return self.findings and self.findings.interface

    @property
    def later_answers(self) -> str | None:
        return self.findings and self.findings.later_answers

    @property
    def diagnosis(self) -> str:
        return next((one.cause for one in self.each() if one.cause), "")

    def each(self) -> list["Crosscheck"]:
        return [replace(self, more=()), *self.more]

    def __repr__(self) -> str:
        return f"<Crosscheck of {', '.join(one.name for one in self.each())}: {self.verdict}>"

    def __str__(self) -> str:
        lines, oracle = [], ""
        for one in self.each():
            if one.oracle != oracle:
                lines.append(f"Against {one.oracle}:")
                lines += [f"Its interface: {self.interface}"] if self.findings else []
            lines += one._lines(is_first=one.oracle != oracle)
            oracle = one.oracle
        if findings := self.findings:
            lines += filter(
                None, [_ON_BACKTRACKING.get(findings.later_answers or ""), findings.proof]
            )
        if findings and findings.method == "clingo" and self.verdict == "agrees":
            lines.append(f"That covers every pattern on {findings.board}.")
        elif self.is_a_sample and self.verdict == "agrees":
            lines.append("These are samples: they say nothing of other boards and patterns.")
        return "\n".join(lines).rstrip()

    def as_json(self) -> dict[str, Any]:
        """This check as JSON, without those in `more`."""
        trace, example, shares = self.trace, self.example, self.coverage
        return {
            "pattern": self.name,
            "verdict": "differs" if self.differs else "agrees",
            "against": self.oracle,
            "generations": [self.generations.start, self.generations.stop - 1],
            "reading": trace.reading or None,
            "origin": trace.origin,
            "neighbourhoods": shares
            and {kind: share and share._asdict() for kind, share in shares._asdict().items()},
            "difference": self.difference and _as_json(self.difference, trace.world),
            "example": example and _as_json(example.difference, example.start),
            "diagnosis": self.cause or (self.failure and self.failure.message) or None,
            "method": self.findings.method if self.findings else "tests",
            "interface": self.interface,
            "later_answers": self.later_answers,
        }

    def _lines(self, is_first: bool) -> Iterator[str]:
        name, span, trace = self.name, self.generations, self.trace
        if trace.reading:
            yield f"{name}: read as {trace.reading}"
        if trace.origin is not None and is_first:
            yield f"{name}: the program counts from {trace.origin}"
        if self.failure:
            start = self.failure.start
            yield f"{name}: differs. {self.failure.message}"
            yield from [f"\nStart\n{start}\n"] if start.board.finite or start.cells else []
            return
        if self.difference:
            yield f"{name}: differs {_where(self.difference)}\n"
            if not is_flat_with_two_states(self.difference.ours):
                yield from _states_on_each_side(self.difference)
                yield from [self.cause] if self.cause else []
                return
            yield f"{_side_by_side(self.difference, self._side)}\n"
            yield "X is alive on this side only; _ is dead on this side only.\n"
            yield from self._explanation()
            return
        which = f"generations {span[0]} to {span[-1]}" if len(span) > 1 else f"generation {span[0]}"
        yield f"{name}: agrees on every cell of {which}"
        last = trace.first + len(trace.generations) - 1
        if last > span[-1] + 1 and trace.reading:  # a program is asked for one more than is needed
            yield f"{name}: what it gave beyond that, up to generation {last}, is the same too"
        if self.coverage:
            yield f"{name}: they held {self.coverage}"
        if self.fails_when_extinct:
            yield f"{name}: where nothing is left alive, it fails in place of giving an empty world"

    @property
    def _side(self) -> str:
        """The heading of the oracle's grids."""
        is_clingos = self.oracle.startswith("clingo") or "atoms" in self.trace.reading
        return "clingo" if is_clingos else "Prolog"

    def _explanation(self) -> Iterator[str]:
        shown = self.example.difference if self.example else self.difference
        if self.example and shown:
            where = board_named(self.example.start.board)
            yield f"A small example, on {where}, differs {_where(shown)}\n"
            yield f"{_side_by_side(shown, self._side, self.example.start)}\n"
        if shown and shown.before and shown.wrong and not shown.is_turned:
            yield f"{_first_wrong_cell(shown, shown.before, self._side)}\n"
        if self.cause:
            yield f"{self.cause}\n"


def board_named(board: Board) -> str:
    return f"a {board} board" if board.finite else "the plane"


def cells_named(cells: Iterable[Cell], most: int = CELLS_NAMED) -> str:
    names = list(map(cell_text, in_reading_order(cells)))
    return " ".join([*names[:most], "..."] if len(names) > most else names)


def _where(difference: Difference) -> str:
    ours = difference.ours
    if difference.is_turned:
        board = ours.board
        sizes = f"{board.rows}x{board.columns}, not {board.columns}x{board.rows}"
        return f"in generation {ours.generation}: its grid is {sizes}"
    return f"in generation {ours.generation}, at {cells_named(difference.wrong)}"


def _states_on_each_side(difference: Difference) -> Iterator[str]:
    theirs = difference.their_states or States(difference.theirs)
    for cell in in_reading_order(difference.wrong)[:CELLS_NAMED]:
        yield (
            f"{cell_text(cell)} is in state {difference.ours.states.get(cell, 0)} in Datalog, and "
            f"in state {theirs.get(cell, 0)} in Prolog."
        )


def _first_wrong_cell(difference: Difference, before: World, side: str) -> str:
    cell = in_reading_order(difference.wrong)[0]
    if cell not in before.board:
        return f"The first wrong cell, {cell_text(cell)}, is off the board."
    case = neighbourhood_of(cell, before)
    picture = "\n".join(f"    {line}" for line in case.picture(before.rule.grid).split("\n"))
    ours, theirs = ("dead", "alive") if cell in difference.theirs else ("alive", "dead")
    return (
        f"The first wrong cell, {cell_text(cell)}, had this neighbourhood in generation "
        f"{before.generation}:\n\n{picture}\n\nIt was {'alive' if case.alive else 'dead'}, with "
        f"{counted(case.shape.bit_count(), 'live neighbour')}. Next it is {ours} in Datalog, and "
        f"{theirs} in {side}."
    )


def _side_by_side(difference: Difference, side: str, start: World | None = None) -> str:
    ours, theirs = difference.ours, difference.theirs
    view = _view(difference, start)
    grids = [f"Start\n{_marked(ours, start.cells, start.cells, view)}"] if start else []
    grids.append(f"Datalog\n{_marked(ours, ours.cells, theirs, view)}")
    answers = {side: theirs}
    if difference.rival is not None:
        answers = {"Answer set 1": theirs, "Answer set 2": difference.rival}
    grids += [f"{title}\n{_marked(ours, one, ours.cells, view)}" for title, one in answers.items()]
    return side_by_side(grids)


def _view(difference: Difference, start: World | None) -> Box:
    """The box to draw: the board and all cells, or if too large, the area round a wrong cell."""
    board = difference.ours.board
    cells = {*difference.ours.cells, *difference.theirs, *(start.cells if start else ())}
    if board.finite:
        if board.traits.leans:
            return board.box
        cells |= {(1, 1), (board.columns, board.rows)}
    view = bounding_box(cells) or Box(0, 0, 1, 1)
    if max(view.width, view.height) > _WIDEST_VIEW:
        column, row = in_reading_order(difference.wrong or cells)[0]
        return Box(column, row, 1, 1).widened(10)
    return view


def _marked(world: World, cells: Set[Cell], others: Set[Cell], view: Box) -> str:
    marks = {cell: " " for cell in view.cells() if cell not in world.board}
    marks |= {cell: "X" if cell in cells else "_" for cell in cells ^ others if view.holds(cell)}
    return text_grid(cells, world.board, world.rule.grid, view, marks)


def _as_json(difference: Difference, start: World) -> dict[str, Any]:
    wrong, before = in_reading_order(difference.wrong), difference.before
    case = None
    if wrong and before and is_flat_with_two_states(difference.ours):
        case = neighbourhood_of(wrong[0], before)
    states = {}
    if difference.ours.rule.states > 2 and difference.their_states is not None:
        sides = start.states, difference.ours.states, difference.their_states
        for key, side in zip(("start", "datalog", "prolog"), sides, strict=True):
            states[f"{key}_states"] = [side[cell] for cell in in_reading_order(side)]
    return {
        "board": str(start.board),
        "start": in_reading_order(start.cells),
        "generation": difference.ours.generation,
        "wrong": wrong,
        "datalog": in_reading_order(difference.ours.cells),
        "prolog": in_reading_order(difference.theirs),
        "neighbourhood": case and case.picture(start.rule.grid).split("\n"),
        **({} if difference.rival is None else {"other": in_reading_order(difference.rival)}),
        **states,
    }
