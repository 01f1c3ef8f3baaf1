"""Where the compiled engine keeps its cells: one block for a finite board, tiles for the plane."""

from life_logic.engines.compiled.engine import Space
from life_logic.engines.compiled.machine import Processor, host
from life_logic.engines.compiled.synthesis import circuit_for
from life_logic.transition.transition import Transition
from life_logic.world import Board


def space_for(
    transition: Transition, memory: int, board: Board, processor: Processor | None
) -> Space:
    processor = processor or host()
    circuit = circuit_for(transition, memory, processor.has_ternary)
    if board.finite:  # each kind is imported only when it is wanted
        from life_logic.engines.compiled.board import FiniteBoard
        from life_logic.transition.joins import joins_of

        return FiniteBoard(circuit, processor, board, joins_of(board, transition.grid))
    from life_logic.engines.compiled.plane import Plane

    return Plane(circuit, processor)
