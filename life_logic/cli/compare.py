"""life-logic compare"""

from dataclasses import replace

import click

from life_logic.cli.options import Shared, shared_options
from life_logic.cli.terminal import gallery, given_lists, show, side_by_side
from life_logic.formats.setup import empty_world
from life_logic.logic.compare import Comparison, compare, formulations, program_or_rule
from life_logic.logic.program import Program
from life_logic.world.neighbourhood import one_of_each_kind

_STATUS = {"equal": 0, "different": 1, "undecided": 3}
_MOST_DRAWN = 18


@click.command("compare")
@click.argument("a")
@click.argument("b")
@shared_options("at", "program")
def command(a: str, b: str, shared: Shared) -> None:
    """Prove A and B the same rule, or show where they differ.

    Each is a program file or a rule string. Status 0: proven equal. 1: different. 3: no difference
    was found, but there is no proof.
    """
    sides, setup = (program_or_rule(a), program_or_rule(b)), shared.setup
    first, second = formulations(*sides, setup)
    board = None
    if setup.size or setup.board:
        sized = setup if setup.size or setup.board == "plane" else replace(setup, size=(10, 10))
        board = empty_world(sized).board
    found = compare(first, second, board)
    for label, name, side, formulation in zip("AB", (a, b), sides, (first, second), strict=True):
        lists = given_lists(side, formulation.rule) if isinstance(side, Program) else ""
        show(f"{label}: {name}{lists}")
    show("\n" + _report(found, first.rule.grid))
    click.get_current_context().exit(_STATUS[found.verdict])


def _report(found: Comparison, grid: str) -> str:
    if found.verdict == "equal":
        return (
            f"Equal. They agree on all {found.checked} neighbourhoods of the {grid} grid.\n"
            f"That is a proof for every pattern and generation on {found.covers}."
        )
    if found.verdict == "undecided":
        return (
            f"No difference was found on {found.checked} seeded boards. This is no proof, and none "
            f"can be given:\n{found.obstacle}"
        )
    if found.worlds:
        start, one, other = found.worlds
        grids = f"Start\n{start}", f"A\n{one}", f"B\n{other}"
        return (
            f"Different, in generation {one.generation} on the board "
            f"'{start.board}':\n\n{side_by_side(grids)}"
        )
    verdicts = dict(found.neighbourhoods)
    kinds = one_of_each_kind(list(verdicts), grid)
    smallest = [case for case in kinds if case.population == kinds[0].population][:_MOST_DRAWN]
    states = {True: "alive", False: "dead"}
    blocks = [
        f"{n.picture(grid)}\nA: {states[verdicts[n]]}\nB: {states[not verdicts[n]]}"
        for n in smallest
    ]
    where = " at the edge of a board (# is beyond it)" if smallest[0].missing else ""
    covers = f"\n\nThey are proven equal on {found.covers}." if found.covers else ""
    return (
        f"Different on {len(verdicts)} of {found.checked} neighbourhoods{where}.\n"
        f"The smallest, with what becomes of the centre:\n\n{gallery(blocks, 6)}{covers}"
    )
