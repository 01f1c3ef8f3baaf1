"""What can be done with a selected rectangle. Each edit gives a new scene."""

from dataclasses import replace

from life_logic.errors import LifeLogicError
from life_logic.studio.pieces import Lifted, Piece, Selection, laid, lifted_from, turned
from life_logic.studio.scene import Scene
from life_logic.world import Board, Box, Cell, bounding_box
from life_logic.world.cells import plus
from life_logic.world.grids import Symmetry


def selected(scene: Scene, box: Box | None) -> Scene:
    """The scene with the part of `box` that is on the board selected. None clears the selection."""
    if box and not scene.now.board.is_plane:
        box = box.overlap(scene.now.board.box)
    return replace(scene, selection=box and Selection(box))


def all_selected(scene: Scene) -> Scene:
    return selected(scene, bounding_box(scene.now.cells))


def copied(scene: Scene) -> Piece:
    lifted = _lifted(scene)
    return turned(lifted.piece, lifted.symmetry)


def erased(scene: Scene) -> Scene:
    return scene.edited(_lifted(scene).under)


def moved(scene: Scene, step: Cell) -> Scene:
    lifted = _lifted(scene)
    return _with(scene, replace(lifted, corner=plus(lifted.corner, step)))


def with_selection_turned(scene: Scene, symmetry: Symmetry) -> Scene:
    lifted = _lifted(scene)
    return _with(scene, replace(lifted, symmetry=symmetry.after(lifted.symmetry)))


def held_at(scene: Scene, piece: Piece, symmetry: Symmetry, centre: Cell) -> Lifted:
    """The piece lifted over the scene with its centre at `centre`, ready to be laid."""
    corner = plus(centre, (-(piece.width // 2), -(piece.height // 2)))
    return Lifted(piece, corner, symmetry, scene.now.states)


def pasted(scene: Scene, piece: Piece, symmetry: Symmetry, centre: Cell) -> Scene:
    """The scene with the piece added and selected."""
    highest, rule = piece.states.highest, scene.now.rule
    if highest >= rule.states:
        raise LifeLogicError(
            f"This pattern has cells in state {highest}, and the rule in force has "
            f"{rule.states} states. Open the pattern, or set its rule under Rule."
        )
    return _with(scene, held_at(scene, piece, symmetry, centre))


def _lifted(scene: Scene) -> Lifted:
    if scene.selection is None:
        raise LifeLogicError("Nothing is selected. Drag a rectangle with the Select tool.")
    box, lifted, world = scene.selection
    return lifted if lifted and world is scene.now else lifted_from(scene.now, box)


def _with(scene: Scene, lifted: Lifted) -> Scene:
    lifted = _brought_round(lifted, scene.now.board)
    after = scene.edited(laid(lifted, scene.now))
    return replace(after, selection=Selection(lifted.box, lifted, after.now))


def _brought_round(lifted: Lifted, board: Board) -> Lifted:
    """On a torus or tube, moves the piece by whole laps until its centre is on the board."""
    if not board.traits.glued or board.traits.twisted:
        return lifted
    left, top, width, height = lifted.box
    centre = left + width // 2, top + height // 2
    step: Cell = (0, 0)
    # A lap over a shifted edge also slides the piece along it, so that one is taken first.
    for axis in (1, 0) if board.shift[0] else (0, 1):
        if side := board.size[axis]:
            count = (plus(centre, step)[axis] - 1) // side
            back = (-side, board.shift[1]) if axis == 0 else (board.shift[0], -side)
            step = plus(step, (count * back[0], count * back[1]))
    return replace(lifted, corner=plus(lifted.corner, step))
