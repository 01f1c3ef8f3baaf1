"""Explains why a cell is alive or dead, from the linked program's clauses."""

from collections.abc import Sequence, Set
from dataclasses import replace
from functools import partial
from typing import cast

from life_logic import limits
from life_logic.automaton import Automaton
from life_logic.datalog.model import Model
from life_logic.errors import LimitError, Place
from life_logic.language.clauses import Atom
from life_logic.language.program import rule_file_of
from life_logic.language.terms import Value, Variable
from life_logic.provenance.proof import Citation, Explanation, Proof
from life_logic.provenance.prover import Prover
from life_logic.transition.dependencies import Dependencies, dependencies_of_the_goal
from life_logic.wording import option
from life_logic.world import PLANE, Cell, Grid, World
from life_logic.world.bit_planes import changed
from life_logic.world.cells import around, kept_if, plus
from life_logic.world.neighbourhood import Surroundings

_NEIGHBOUR = Atom("neighbour", (Variable("Cell"), Variable("Direction"), Variable("Other")))
_APPLIES = Atom("applies", (Variable("Cell"), Variable("Line"), Variable("Form")))


def steps_to_explain(generations: int, depth: int) -> int:
    """How many of a run's last steps an explanation of this depth covers."""
    if min(generations - 1, depth) > limits.PROOF_DEPTH:
        raise LimitError(
            f"A proof can go {limits.PROOF_DEPTH} further generations back, not {depth}. "
            f"Lower {option('depth')}."
        )
    return min(generations, depth + 1)


def explain_given(world: World, cell: Cell, automaton: Automaton) -> Explanation:
    """Explain a cell of a world that was not derived: it is a fact, or it is absent."""
    steps, state = _Steps([world], automaton), world.states.get(cell, 0)
    fact = Atom("alive", (cell,))
    if state > 1:
        fact = Atom("further_state", (cell, state))
    return steps.explanation(cell, world.generation, state, steps.prover(0, cell).proof(fact, {}))


def explain_next(run: Sequence[World], cell: Cell, automaton: Automaton) -> Explanation:
    """Explain a cell in the generation after `run`, tracing back as far as its first world."""
    steps = _Steps(run, automaton)
    try:
        state = steps.state_after(len(run) - 1, cell)
        (proof,) = steps.origin(len(run), cell)
    except RecursionError:
        raise LimitError(f"This proof is nested too deeply. Lower {option('depth')}.") from None
    found = steps.explanation(cell, run[-1].generation + 1, state, proof)
    return replace(found, citation=citation(steps.models[-1], cell))


def explain_fate(world: World, cell: Cell, fate: str, automaton: Automaton) -> Proof | None:
    """The proof of dies(Cell), say, or of fate(Cell, "dies"); None if the program has neither."""
    steps = _Steps([world], automaton)
    own, prover = steps.models[0].linked.own, steps.prover(0, cell)
    for goal in Atom(fate, (cell,)), Atom("fate", (cell, fate)):
        sorts = own.signatures.get(goal.name, ())
        takes_a_cell = len(sorts) == len(goal.arguments) and isinstance(sorts[0], tuple)
        if takes_a_cell and not own.is_aggregate(goal.name):
            proof = prover.proof(goal, {})
            return proof if proof.holds else None
    return None


def citation(model: Model, cell: Cell) -> Citation | None:
    """The line that decides a cell of the model's world; None if the program is no rule file."""
    program = model.linked.program
    file = rule_file_of(program)
    if file is None:
        return None
    answers = model.solve((_APPLIES,), {"Cell": cell})
    if not answers:
        return Citation(Place(program.source, 0))
    # A symmetric line matches in several forms. The plainest has the shortest name.
    form = min((str(one["Form"]) for one in answers), key=lambda name: (len(name), name))
    from life_logic.language.tables.tree import RuleTree  # other programs never need it

    place = file.row_at(cast(int, answers[0]["Line"])).place()
    return Citation(place, form, isinstance(file.body, RuleTree))


def _reach_in(automaton: Automaton) -> int | None:
    """How far the program looks on its board; None if it may look anywhere."""
    board, found = automaton.effective_board, automaton.locality
    strays = found.own_geometry or (found.looks_back and board.traits.twisted)
    return None if board.traits.glued and strays else found.reach


def _offset_of(direction: Value, grid: Grid) -> Cell:
    """On a wide grid, a direction is its own offset."""
    return grid.steps[direction] if isinstance(direction, str) else cast(Cell, direction)


def _further_offsets(automaton: Automaton) -> tuple[Cell, ...]:
    """Where a program looks beyond a cell's neighbours, if a flat picture can show that."""
    board, grid = automaton.board, automaton.rule.grid
    is_flat = grid.has_shapes and not (board.traits.twisted or board.is_shifted)
    if not (is_flat and _reach_in(automaton) and automaton.locality.reason):
        return ()
    if automaton.effective_board != board:  # it takes the joins for walls
        return ()
    found = dependencies_of_the_goal(automaton.on(PLANE).linked)
    assert isinstance(found, Dependencies)
    return tuple(offset for offset in found.cells if grid.distance(offset) > 1)


class _Steps:
    """A prover for each generation. Each is given only the cells that its questions can see."""

    def __init__(self, run: Sequence[World], automaton: Automaton) -> None:
        self._run = run
        self._reach = _reach_in(automaton)
        self._further = _further_offsets(automaton)
        folds = automaton.rule.grid.is_wide or (automaton.locality.reach or 1) > 1
        # A program that is not local may lead to more states as it runs.
        self.models = [replace(automaton, rule=world.rule).model() for world in run]
        self._provers = [
            Prover(model, run[i].generation, partial(self._origin_of_fact, i), folds=folds)
            for i, model in enumerate(self.models)
        ]
        self._in_sight: list[set[Cell]] = [set() for _ in run]
        self._ready: set[tuple[int, Cell]] = set()
        self._traced: set[tuple[int, Cell]] = set()

    def explanation(self, cell: Cell, generation: int, state: int, proof: Proof) -> Explanation:
        last = self._run[-1]
        grid, found = last.rule.grid, self.models[-1].solve((_NEIGHBOUR,), {"Cell": cell})
        seen = {_offset_of(row["Direction"], grid): cast(Cell, row["Other"]) for row in found}
        for step in self._further:
            # This is the one cell there, round a torus if need be, or none beyond a wall.
            for other in last.board.around([plus(cell, step)], 0):
                seen[step] = other
        states = {step: last.states.get(other, 0) for step, other in seen.items()}
        centre = {grid.origin: last.states.get(cell, 0)}
        around_it = Surroundings(grid, centre | states, self._further)
        return Explanation(
            cell, generation, state, proof, around_it, max(last.rule.states, state + 1)
        )

    def origin(self, index: int, cell: Cell) -> tuple[Proof, ...]:
        """The proof of a cell's state in generation `index`; empty if given or already shown."""
        if index < 1 or (index, cell) in self._traced or cell not in self._run[0].board:
            return ()
        self._traced.add((index, cell))
        prover, model = self.prover(index - 1, cell), self.models[index - 1]
        answers = model.solve((model.goal,), {"Cell": cell})
        return (prover.proof(model.goal, {"Cell": cell, **(answers[0] if answers else {})}),)

    def state_after(self, index: int, cell: Cell) -> int:
        self.prover(index, cell)
        return self.models[index].next_state_of(cell, self._run[index])

    def _origin_of_fact(self, index: int, ago: int, cell: Cell) -> tuple[Proof, ...]:
        return self.origin(index - ago, cell)

    def prover(self, index: int, cell: Cell) -> Prover:
        """The prover for a generation, made ready for questions about this cell."""
        world, sight, model = self._run[index], self._in_sight[index], self.models[index]
        if (index, cell) in self._ready:
            return self._provers[index]
        self._ready.add((index, cell))
        if self._reach is not None:
            sight |= self._within_reach(index, cell, self._reach)
            world = changed(world, lambda cells: kept_if(cells, sight))
        model.hand_over(world, sight)
        if world.rule.grid.is_wide:
            model.keep_count_of(cell)
        return self._provers[index]

    def _within_reach(self, index: int, cell: Cell, reach: int) -> Set[Cell]:
        board, model = self._run[index].board, self.models[index]
        if not board.finite or model.linked.rule.grid.is_wide:
            return board.around([cell], reach)
        found = {near for near in around([cell], reach) if near in board}
        across_joins = {cell}
        steps = model.linked.rule.grid.distance((reach, -reach))  # to the farthest corner
        for _ in range(steps if board.traits.glued else 0):
            across_joins |= {
                cast(Cell, row["Other"])
                for each in across_joins
                for row in model.solve((_NEIGHBOUR,), {"Cell": each})
            }
        return found | across_joins
