"""Says which rotations and reflections a program respects, and shows one that it does not."""

from functools import partial
from itertools import permutations, product

from life_logic.automaton import Automaton
from life_logic.render.layout import gallery
from life_logic.transition.diagram import Input
from life_logic.transition.faults import WIDEST_DRAWING, drawn_with_its_past
from life_logic.transition.symmetry import Image, asymmetry
from life_logic.transition.transition import placed, world_where
from life_logic.wording import in_a_list, state_in_words
from life_logic.world import HEX, Board, Cell, Grid
from life_logic.world.grids import named_symmetries, symmetries

_AXES = ("column", "row", "layer")
_MOST_NAMED = 11


def about_symmetry(automaton: Automaton) -> str:
    """A report on the program's transition, away from any edge."""
    transition, grid = automaton.transition_for_proofs, automaton.rule.grid
    ways = _ways(grid)
    found = {name: asymmetry(transition, image) for name, image in ways.items()}
    broken = {name: facts for name, facts in found.items() if facts is not None}
    if not broken:
        return f"It respects every rotation and reflection of the {grid} grid."
    kept = [name for name in ways if name not in broken]
    if not kept:
        summary = f"It respects no rotation or reflection of the {grid} grid."
    elif len(ways) > _MOST_NAMED:
        some = in_a_list(kept) if len(kept) <= 3 else f"such as {in_a_list(kept[:3])}"
        summary = f"It respects {len(kept)} of the {len(ways)} rotations and reflections: {some}."
    else:
        summary = f"It respects {in_a_list(kept)}, but not {in_a_list(list(broken))}."
    name, facts = next(iter(broken.items()))
    if transition.reach > WIDEST_DRAWING // 4:  # two go side by side
        return summary
    turned = {Input(ways[name](cell), asks) for cell, asks in facts}
    pictures = gallery([_picture(automaton, facts), _picture(automaton, turned)])
    return f"{summary}\nA neighbourhood, and the same after {name}:\n{pictures}"


def _picture(automaton: Automaton, facts: set[Input]) -> str:
    transition, rule = automaton.transition_for_proofs, automaton.rule
    parts = (abs(part) for one in facts for part in one.cell)
    reach = max(transition.steps, transition.reach, *parts)
    centre = (reach + 1,) * rule.grid.dimensions
    board = Board("bounded", *(2 * reach + 1,) * rule.grid.dimensions)
    world = world_where(placed(facts, centre), board, rule.with_states(transition.states))
    fate = state_in_words(
        transition.next_state(transition.facts_round(world, centre)), transition.states
    )
    return f"{drawn_with_its_past(world)}\ncentre next: {fate}"


def _ways(grid: Grid) -> dict[str, Image]:
    """The symmetries by name. A flat turn stands for the same turn the other way too."""
    if grid.has_layers:
        orders = permutations(range(grid.dimensions))
        every = list(product(orders, product((1, -1), repeat=grid.dimensions)))
        return {_formula(*way): partial(_moved, *way) for way in every[1:]}
    named = named_symmetries(grid)
    ways: dict[str, Image] = {
        f"the {name}" if name.endswith("turn") else f"the {name} reflection": way.image
        for name, way in sorted(named.items(), key=lambda one: not one[0].endswith("turn"))
    }
    directions = {step: way for way, step in HEX.steps.items()}  # squares have no others
    for way in sorted(symmetries(grid).difference(named.values())):
        if way.right[0] * way.down[1] < way.right[1] * way.down[0]:  # it turns the grid over
            ways[f"the reflection that swaps e and {directions[way.right]}"] = way.image
    return ways


def _moved(order: tuple[int, ...], signs: tuple[int, ...], cell: Cell) -> Cell:
    return tuple(sign * cell[axis] for axis, sign in zip(order, signs, strict=True))


def _formula(order: tuple[int, ...], signs: tuple[int, ...]) -> str:
    parts = (f"{'-' * (sign < 0)}{_AXES[axis]}" for axis, sign in zip(order, signs, strict=True))
    return f"the move to [{', '.join(parts)}]"
