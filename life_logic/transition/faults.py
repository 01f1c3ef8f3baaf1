"""Reports a world in which next_state has two answers, or one that is out of range."""

from life_logic.datalog.linking import link
from life_logic.datalog.model import NoOneStateError
from life_logic.language.program import Program
from life_logic.transition.boards import boards_of_every_shape, smallest_occurrence
from life_logic.transition.confirmation import disagreement
from life_logic.transition.diagram import NEVER, Input
from life_logic.transition.told_counts import model_for
from life_logic.transition.transition import Transition, placed, world_where
from life_logic.wording import counted
from life_logic.world import Board, Cell, Rule, World, cell_text, in_reading_order

WIDEST_DRAWING = 41


def check_one_state_each(transition: Transition, program: Program, rule: Rule) -> None:
    """Raise `NoOneStateError`, with an example, if next_state is invalid on some bounded board."""
    if transition.fault == NEVER or not (found := _smallest_fault(transition)):
        return
    board, cell, facts = found
    world = world_where(facts, board, rule.with_states(transition.states))
    model = model_for(link(board, world.rule, program), 0)
    model.hand_over(world)
    try:
        model.next_state_of(cell, world)
    except NoOneStateError as error:
        where = f"a {board} board with {counted(world.population, 'cell')} on it."
        if max(board.size) <= WIDEST_DRAWING:
            where = f"this {board} board:\n{drawn_with_its_past(world)}"
        raise NoOneStateError(f"{error}\nThat is on {where}") from None
    raise disagreement(program, world, cell)


def _smallest_fault(transition: Transition) -> tuple[Board, Cell, set[Input]] | None:
    fault, counts, grid = transition.fault, transition.counts, transition.grid
    parts = [abs(part) for one in fault.inputs for part in one.cell]
    reach = max([1, *parts, *(count.stencil.reach for count in counts)])
    if counts:
        from life_logic.transition.bundles import smallest_between_walls  # it needs NumPy

        there = smallest_between_walls(fault, counts, grid, reach, any_will_do=True)
        return (there.board, there.cell, there.facts()) if there else None
    found = smallest_occurrence(fault, boards_of_every_shape("bounded", reach, grid.dimensions))
    if not found:
        return None
    board, cell, chosen = found
    return board, cell, placed(chosen, cell)


def drawn_with_its_past(world: World) -> str:
    lines = [str(world)]
    for ago, cells in enumerate(world.past, start=1):
        lines += [f"alive_ago({cell_text(cell)}, {ago})" for cell in in_reading_order(cells)]
    return "\n".join(lines)
