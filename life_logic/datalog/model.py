"""Evaluates a linked program on one world: load its cells as facts, then query."""

from collections.abc import Collection, Iterable, Mapping, Set
from typing import cast

from life_logic import limits
from life_logic.datalog.effort import check_effort
from life_logic.datalog.linking import Facts, LinkedProgram
from life_logic.datalog.meter import Meter
from life_logic.datalog.solver import Bindings, Solver
from life_logic.errors import Diagnostic, LifeLogicError, LimitError
from life_logic.language.clauses import Atom, Clause, Goal
from life_logic.language.terms import Variable
from life_logic.language.vocabulary import NEXT_STATE
from life_logic.world import Cell, World, cell_text
from life_logic.world.bit_planes import footprint
from life_logic.world.states import States

CELL, STATE = Variable("Cell"), Variable("State")

_LARGEST_SHARED_BOARD = 1_024  # cells: the shared answers stay in memory


class NoOneStateError(LifeLogicError):
    """The clauses give a cell two next states, or one that is out of range."""


class Model:
    def __init__(self, linked: LinkedProgram, reach: int = 0, meter: Meter | None = None) -> None:
        """On the plane, `reach` is how many steps away the program can look."""
        self.linked, self.reach = linked, reach
        self.solver = Solver(linked.relations, linked.facts, meter)
        self.goal = Atom(linked.goal, (CELL, STATE) if linked.goal == NEXT_STATE else (CELL,))
        if linked.board.finite and linked.board.area <= _LARGEST_SHARED_BOARD:
            # These relations are the same in every generation, and under every program.
            self.solver.share(["cell", "neighbour"])

    def check_effort(self, world: World) -> None:
        """Raise at once if a generation on a wide grid would take pyDatalog minutes."""
        check_effort(self.linked, self.linked.goal, world, "The compiled engine has no such limit.")

    def next_states(self, world: World) -> States:
        """The cells of the generation after this world's, with their states."""
        self.hand_over(world)
        answers: dict[Cell, set[int]] = {}
        for row in self.solve((self.goal,)):
            answers.setdefault(cast(Cell, row["Cell"]), set()).add(_state_in(row))
        if world.board.finite:
            cells = {cell for cell in answers if cell in world.board}
        else:  # farther out, a cell's neighbourhood leaves the loaded part of the plane
            cells = world.board.around(footprint(world), self.reach).intersection(answers)
        return States.of({c: self._only_state(c, answers[c], world) for c in sorted(cells)})

    def next_state_of(self, cell: Cell, world: World) -> int:
        """The next state of one cell. Call `hand_over` with the world first."""
        answers = set(map(_state_in, self.solve((self.goal,), {"Cell": cell})))
        return self._only_state(cell, answers, world) if answers else 0

    def hand_over(self, world: World, of_interest: Set[Cell] = frozenset()) -> None:
        """Load a world's cells as the facts for later queries."""
        hand_over(world, self.linked, self.solver)
        if world.board.finite:
            self.solver.cells_in_play = world.board.area
        else:
            near = world.board.around({*footprint(world), *of_interest}, 2 * self.reach)
            self.solver.set_facts("near_life", ((cell,) for cell in sorted(near)))
            self.solver.cells_in_play = len(near)

    def share_counts(self, world: World) -> None:
        """Load a world and share its neighbour counts, so that many programs derive them once."""
        self.hand_over(world)
        self.solver.share(["dead", "live_directions", "neighbour_count"])

    def keep_count_of(self, cell: Cell) -> None:
        """Count a cell's neighbours once, for all the queries about the world that is loaded."""
        relations = self.linked.relations
        counting = filter(relations.is_aggregate, relations.used_by(["neighbour_count"]))
        self.solver.keep(["neighbour", "has_live_neighbour", *counting])
        self.solve((Atom("neighbour_count", (CELL, Variable("Count"))),), {"Cell": cell})

    def solve(self, goals: tuple[Goal, ...], given: Bindings | None = None) -> list[Bindings]:
        """Every way to bind the goals' other variables so that they all hold."""
        return self.solver.solve(goals, given)

    def _only_state(self, cell: Cell, answers: Set[int], world: World) -> int:
        """The cell's next state, given all the answers for it. Raises `NoOneStateError`."""
        states = sorted(answers)
        if len(states) == 1 and 0 <= states[0] < self._state_count:
            return states[0]
        raise self._no_one_state(cell, states[:2], world.generation)

    @property
    def _state_count(self) -> int:
        return self.linked.rule.states if "state_count" in self.linked.asked else limits.STATES

    def _no_one_state(self, cell: Cell, states: list[int], generation: int) -> NoOneStateError:
        clauses = "\n".join(str(self._clause_giving(cell, state)) for state in states)
        where = f"{cell_text(cell)} after generation {generation:,}"
        if len(states) > 1:
            return NoOneStateError(
                f"next_state has two answers for {where}.\n{clauses}\n"
                "A cell has one next state. Add a goal that keeps the two cases apart."
            )
        follows_the_rule = "state_count" in self.linked.asked
        whose = f"The states of {self.linked.rule}" if follows_the_rule else "States"
        return NoOneStateError(
            f"next_state has no proper answer for {where}.\n{clauses}\n"
            f"{whose} run from 0 to {self._state_count - 1}. Add a goal that keeps within them."
        )

    def _clause_giving(self, cell: Cell, state: int) -> Diagnostic:
        place = next(
            clause.place
            for clause in self.linked.own.flat[self.linked.goal]
            if self.solver.rows(Clause(Atom("", clause.head.arguments), clause.body), (cell, state))
        )
        return Diagnostic(place, f"this clause gives it state {state}")


def _state_in(answer: Mapping[str, object]) -> int:
    """An answer to next_alive means state 1."""
    return cast(int, answer.get("State", 1))


def check_population(world: World) -> None:
    if world.population > limits.DATALOG_CELLS:
        raise LimitError(
            f"{world.population:,} live cells are too many for pyDatalog: the limit is "
            f"{limits.DATALOG_CELLS:,}. The compiled engine runs larger worlds."
        )


def hand_over(world: World, linked: LinkedProgram, solver: Solver) -> None:
    check_population(world)
    for name, rows in facts_of(world, linked).items():
        solver.set_facts(name, rows)


def facts_of(world: World, linked: LinkedProgram, among: Collection[Cell] | None = None) -> Facts:
    """A world's cells as facts, restricted to the cells in `among` if that is given."""

    def kept(cells: Set[Cell]) -> Iterable[Cell]:
        return sorted(cells) if among is None else (cell for cell in among if cell in cells)

    states = world.states
    if among is not None:
        states = States.of({cell: states.get(cell, 0) for cell in among})
    past = enumerate(world.past if "alive_ago" in linked.asked else (), start=1)
    return {
        "alive": [(cell,) for cell in sorted(states.alive)],
        "was_alive": [(cell,) for cell in kept(world.previous)],
        "further_state": sorted(states.further().items()) if linked.goal == NEXT_STATE else [],
        "alive_ago": [(cell, ago) for ago, cells in past for cell in kept(cells)],
    }
