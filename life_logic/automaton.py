"""A cellular automaton: a board, a rule, and the program that gives each cell its next state.

A front end resolves its options into one `Automaton` and passes that down. Whatever is derived from
the three, such as the transition, is computed on first use and cached.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from life_logic.datalog.linking import LinkedProgram, link
from life_logic.errors import Diagnostic, LifeLogicError, LimitError, NotLocalError
from life_logic.language.built_in import built_in_for
from life_logic.language.check.relations import depth_read, looks_back
from life_logic.language.clauses import variables
from life_logic.language.program import (
    Program,
    check_can_read,
    has_states,
    reads_lists,
    rule_file_of,
    uses,
)
from life_logic.transition import boards
from life_logic.transition.cache import keep_transition, kept_transition
from life_logic.transition.diagram import NEVER
from life_logic.transition.locality import Locality, locality
from life_logic.transition.states import with_states_needed
from life_logic.transition.transition import Transition
from life_logic.wording import give_a_size, worded
from life_logic.world import PLANE, Board, ProgramText, Rule, World
from life_logic.world.grids import CUBES
from life_logic.world.rule import table_rules

if TYPE_CHECKING:
    from life_logic.datalog.model import Model

_NEAR = 3  # a reach at which a diagram with an input for each cell is still small


@dataclass(frozen=True)
class Automaton:
    board: Board
    rule: Rule
    """The grid, the birth and survival lists, and as many states as the program needs."""
    program: Program
    is_built_in: bool
    """Whether no program was given, so that the rule's built-in one is used."""

    @classmethod
    def of(cls, board: Board, rule: Rule, program: Program) -> "Automaton":
        """The automaton for this program. Raises if the program cannot read the rule.

        A rule file brings its own grid and states, so it takes the rule's place.
        """
        if file := rule_file_of(program):
            if rule.grid.has_layers:
                raise LifeLogicError(f"{program.source} is for a flat grid, and this is the cube.")
            return cls(board, file.rule, program, is_built_in=False)
        check_can_read(program, rule)
        if rule.table and rule.table.travels:  # a world can carry only one program
            rule = replace(rule, table=None)
        return cls(board, with_states_needed(program, rule), program, is_built_in=False)

    @classmethod
    def built_in(cls, board: Board, rule: Rule) -> "Automaton":
        return cls(board, rule, built_in_for(rule), is_built_in=True)

    def on(self, board: Board) -> "Automaton":
        return replace(self, board=board)

    def recorded_in(self, world: World) -> World:
        """The world, tagged with this automaton's program so that a saved file can record it."""
        program = self.program
        record = None if self.is_built_in else ProgramText(program.text, program.source)
        return world if record == world.program else replace(world, program=record)

    # Properties derived from the clauses.

    @cached_property
    def linked(self) -> LinkedProgram:
        """The program, together with the library's clauses for this grid and board."""
        return link(self.board, self.rule, self.program)

    @property
    def states(self) -> int:
        """The number of cell states."""
        return self.rule.states if has_states(self.program) else 2

    @cached_property
    def locality(self) -> Locality:
        return locality(self.program, self.rule)

    @cached_property
    def transition(self) -> Transition:
        """The program's transition. Raises `NotLocalError` if it depends on a cell's position."""
        return self._derived(with_counts=False)

    @cached_property
    def transition_with_counts(self) -> Transition:
        """The same function, with each count over fixed offsets as one input and not many."""
        return self._derived(with_counts=True)

    def _derived(self, with_counts: bool) -> Transition:
        if kept := kept_transition(self.program, self.rule, with_counts):
            return kept
        from life_logic.transition.derivation import derived  # a kept one needs no oxidd

        transition = derived(self.program, self.rule, with_counts)
        keep_transition(transition, self.program, self.rule, with_counts)
        return transition

    @property
    def looks_wide(self) -> bool:
        """Whether a cell's fate may depend on more than the neighbours of a named flat grid."""
        return not self.rule.grid.has_shapes or self.locality.reason is not None

    @property
    def proofs_use_counts(self) -> bool:
        """Whether a cell sees too many others for an input each, so proofs use whole counts."""
        grid, reach = self.rule.grid, self.locality.reach or 1
        return grid.is_wide or (grid.is_flat and not grid.has_hexagons and reach > _NEAR)

    @property
    def transition_for_proofs(self) -> Transition:
        return self.transition_with_counts if self.proofs_use_counts else self.transition

    @cached_property
    def memory(self) -> int:
        """How many earlier generations the next one depends on."""
        own = self.linked.own
        depth = depth_read(own, [own.goal])
        if any(variables(goal.arguments[1]) for _, goal in looks_back(own, uses(self.program))):
            # The clauses give only an upper bound. The transition, if any, gives the exact depth.
            with suppress(NotLocalError, LimitError):
                transition = self.transition_with_counts if self.looks_wide else self.transition
                return transition.memory
        return depth

    @property
    def effective_board(self) -> Board:
        """The board without its joins, if the program never crosses them."""
        if self.is_built_in:
            return self.board
        return boards.effective_board(self.board, self.program)

    @property
    def treats_places_alike(self) -> bool:
        """Whether a moved pattern evolves alike. On a tube or a strip, it is moved lengthwise.

        A shifted torus is left out, since a move there is not one of columns and rows alone.
        """
        if self.board.finite and (self.board.kind != "torus" or self.board.is_shifted):
            return False
        if self.is_built_in:
            return True
        found = self.locality
        return found.reach is not None and not (self.board.finite and found.own_geometry)

    # What the engines run.

    def model(self) -> "Model":
        """A fresh pyDatalog model. Raises if the program cannot run on this board."""
        from life_logic.datalog.model import Model  # a compiled run needs no pyDatalog

        self._check_joins()
        if self.board.finite:
            return Model(self.linked)
        if self.locality.reach is None:
            raise LifeLogicError(
                f"{self.program.source} cannot run on {self._endless_board}, where only the cells "
                f"near life are in play. {give_a_size()}\n{self.locality.reason}"
            )
        model = Model(self.linked, self.locality.reach)
        if self.is_built_in and self.rule.grid.is_wide and 0 not in self.rule.birth:
            return model  # it is slow to count a wide neighbourhood, even an empty one
        empty = World(self.board, self.rule, frozenset())
        cells = boards.cells_of_every_position(self.board, self.locality.reach, self.rule.grid)
        model.hand_over(empty, of_interest=cells)
        if any(model.next_state_of(cell, empty) for cell in cells):
            raise self._birth_from_nothing(give_a_size())
        return model

    def check_can_run(self) -> None:
        """Raise as `model` does, but without having pyDatalog count a wide neighbourhood."""
        if self.rule.grid.is_wide and not self.board.finite and self.locality.reach is not None:
            with suppress(LimitError):
                if self.transition_with_counts.births_from_nothing:
                    raise self._birth_from_nothing(give_a_size())
                return
        self.model()

    def local_transition(self, can_have_a_board: bool = True) -> Transition:
        """The transition, checked to be enough to run the program on the effective board.

        It reads only a cell's immediate neighbours, and treats those beyond an edge as dead. Raises
        `NotLocalError` otherwise, or `LifeLogicError` for birth on 0 on the plane.
        """
        self._check_joins()
        if reason := self.why_not_local:
            raise NotLocalError(f"{self.program.source} is not local here.\n{reason}")
        return self._fit_to_run(self.transition, can_have_a_board)

    def wide_transition(self) -> Transition:
        """Like `local_transition`, but with counts, and it may read any cell within reach."""
        self._check_joins()
        if reason := self.why_not_wide:
            raise NotLocalError(f"{self.program.source} is not local here.\n{reason}")
        return self._fit_to_run(self.transition_with_counts)

    def _fit_to_run(self, transition: Transition, can_have_a_board: bool = True) -> Transition:
        source = self.program.source
        if transition.fault != NEVER:
            check = f"run: life-logic rules check {source}"
            how = worded(cli=check, python=check, studio="run it until it stops.")
            raise NotLocalError(
                f"{source} does not give every cell just one next state. To see a case, {how}"
            )
        if transition.births_from_nothing and not self.board.finite:
            mend = give_a_size() if can_have_a_board else "Use a rule without it."
            raise self._birth_from_nothing(mend)
        return transition

    def tabulated_transition(self, can_have_a_board: bool = True) -> Transition:
        """Like `local_transition`, but also raises `NotLocalError` if there is no truth table."""
        if reason := self.why_no_truth_table:
            raise NotLocalError(f"{self.program.source} has no truth table here.\n{reason}")
        return self.local_transition(can_have_a_board)

    # Why a transition cannot be used.

    @property
    def why_not_local(self) -> str | None:
        """Why a cell's neighbourhood does not determine its next state here; None if it does."""
        grid = self.rule.grid
        if grid.is_wide:
            return (
                f"The {grid} grid is one of Larger than Life, with {grid.neighbours:,} neighbours."
            )
        if reason := self.locality.reason:
            return str(reason)
        return self._trouble_at_the_edges(self.transition, 1)

    @property
    def why_not_wide(self) -> str | None:
        """Why the cells at fixed offsets do not determine a cell's next state; None if they do."""
        reach, board = self.locality.reach, self.effective_board
        if reach is None:
            return str(self.locality.reason)
        if board.traits.twisted or board.traits.leans or board.is_shifted:
            return f"{self.locality.reason}\n    That is not compiled on the board '{board}'."
        try:
            transition = self.transition_with_counts
        except LimitError as error:
            return str(error)
        return self._trouble_at_the_edges(transition, reach)

    def _trouble_at_the_edges(self, transition: Transition, reach: int) -> str | None:
        board = self.effective_board
        if board.traits.walled:
            smallest = boards.cut_down(board, reach)
            if any(boards.occurrences(transition.edge_effect, [smallest])):
                return boards.edge_trouble(self.program, board)
        return boards.trouble_at_joins(self.locality, board)

    @property
    def why_no_truth_table(self) -> str | None:
        """Why no table of live and dead neighbours can express the program; None if one can."""
        grid = self.rule.grid
        if not grid.has_shapes:
            return (
                f"A cell of the {grid} grid has {grid.neighbours:,} neighbours, and a truth table "
                "is for the eight of a square, or some of them."
            )
        if self.states > 2:
            return f"It has {self.states} states, and a truth table has two."
        if place := self.locality.memory:
            name = "was_alive" if "was_alive" in uses(self.program) else "alive_ago"
            cause = f"not local: this uses {name}, so it depends on an earlier generation"
            return str(Diagnostic(place, cause))
        return None

    def _check_joins(self) -> None:
        """Refuse a program that would take this board's joins for walls."""
        if self.board.traits.glued and not self.is_built_in:
            from life_logic.transition.walls import check_crosses_joins  # few runs need it

            check_crosses_joins(self.program, self.rule, self.board)

    @property
    def _endless_board(self) -> str:
        return "the unbounded plane" if self.board.is_plane else f"an endless {self.board.kind}"

    def _birth_from_nothing(self, mend: str) -> LifeLogicError:
        culprit = self.rule if reads_lists(self.program) else self.program.source
        whole = "unbounded plane" if self.board.is_plane else f"length of the {self.board.kind}"
        return LifeLogicError(
            f"Under {culprit} a cell is born with no live neighbours (birth on 0), which would "
            f"fill the whole {whole} at once. {mend}"
        )


AutomatonFor = Callable[[Board, Rule], Automaton]
"""Builds the automaton of one chosen program for any board and rule."""


def rule_computed(transition: Transition) -> Rule | None:
    """The rule that a transition computes away from any edge; None if no rule matches it."""
    if transition.fault != NEVER:
        return None
    if transition.grid.is_wide:
        rule = transition.lists()
        return rule if computes(transition, rule) else None
    if transition.counts or transition.steps > 1:
        return None
    if transition.has_a_truth_table:
        return transition.rule
    grids = CUBES if transition.grid.has_layers else [transition.grid]
    rules = [replace(transition, grid=grid).lists() for grid in grids]
    rules += [rule for rule in table_rules().values() if rule.grid in grids]
    return next((rule for rule in rules if computes(transition, rule)), None)


def computes(transition: Transition, rule: Rule) -> bool:
    """Whether a transition gives each cell the fate that a rule does, away from any edge."""
    if rule.states != transition.states:
        return False
    theirs = Automaton.built_in(PLANE, rule)
    if not rule.grid.is_wide:
        return theirs.transition.interior == transition.interior
    from life_logic.transition.bdd import difference  # the two may order their inputs otherwise

    return difference(theirs.transition_with_counts.interior, transition.interior) == NEVER
