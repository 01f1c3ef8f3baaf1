"""Second opinions on wide neighbourhoods: the published shapes, a plain stepper, and bgolly."""

import subprocess
import tempfile
from collections import Counter, defaultdict
from itertools import product
from operator import sub
from pathlib import Path

import life_logic as ll

SHAPES = {
    "M": lambda x, y, r: True,
    "N": lambda x, y, r: abs(x) + abs(y) <= r,
    "C": lambda x, y, r: x * x + y * y <= r * r + r,
    "2": lambda x, y, r: x * x + y * y <= r * r,
    "B": lambda x, y, r: (x + y) % 2 == 1,
    "D": lambda x, y, r: (x + y) % 2 == 0,
    "+": lambda x, y, r: x == 0 or y == 0,
    "X": lambda x, y, r: abs(x) == abs(y),
    "*": lambda x, y, r: x == 0 or y == 0 or abs(x) == abs(y),
    "#": lambda x, y, r: abs(x) == 1 or abs(y) == 1,
    "H": lambda x, y, r: abs(x - y) <= r,
    "A": lambda x, y, r: x == 0 or y == 0 or x == y,
    "3": lambda x, y, r: (x == 0 and y < 0) or (y == 0 and x < 0) or x == y > 0,
}


def compiled(world, generations=1, program=None):
    return ll.advance(world, generations, engine="compiled", program=program)


def square(reach):
    """The offsets within reach, in reading order."""
    return [(x, y) for y, x in product(range(-reach, reach + 1), repeat=2)]


def weights_of(letter, reach):
    return {at: 1 for at in square(reach) if any(at) and SHAPES[letter](*at, reach)}


def step_by_weights(world, weights, birth, survival, generations=1):
    """Each cell's state so many generations later. Cells fade as in Generations."""
    board, states = world.board, dict(world.states)

    def arrive(cell):
        if board.kind != "torus":
            return cell
        return tuple((part - 1) % side + 1 for part, side in zip(cell, board.size, strict=True))

    for _ in range(generations):
        at_positions = defaultdict(int)
        for cell in (cell for cell in states if states[cell] == 1):
            for offset, weight in weights.items():
                at_positions[tuple(map(sub, cell, offset))] += weight
        counts = Counter(dict.fromkeys(board.cells() if board.finite else (), 0))
        for position, count in at_positions.items():
            counts[arrive(position)] += count
        later = {cell: 1 for cell in counts if counts[cell] in birth and cell in board}
        for cell, state in states.items():
            survives = state == 1 and counts[cell] in survival
            later[cell] = 1 if survives else (state + 1) % world.rule.states
        states = {cell: state for cell, state in later.items() if state}
    return states


def from_its_corner(states):
    left, top = map(min, zip(*states, strict=True)) if states else (0, 0)
    return {(x - left, y - top): state for (x, y), state in states.items()}


def bgolly_wide(path, generation):
    """The world that bgolly has at this generation, on the plane: its file has no position."""
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder, "out.rle")
        options = ["-q", "-q", "-a", "Larger than Life", "-m", str(generation), "-o", result]
        subprocess.run(["bgolly", *options, path], check=True, capture_output=True, timeout=120)
        return ll.load(result, board="plane")


NEGATIVE = "R1,C2,S0-3,B1-2,NW19203B1A1"
SMALL_RULES = {
    "R2,C4,S5-12,B6-9": weights_of("M", 2),
    "R2,C2,S3-8,B4-6,NH": weights_of("H", 2),
    NEGATIVE: dict(zip(square(1), [1, -1, 2, 0, 3, -3, 1, -2, 1], strict=True)),
}
"""Rules that pyDatalog runs quickly, with the weight of each offset."""


def small_soup(rule, board):
    return ll.soup(0.6, (6, 5), seed=1, board=board, rule=rule)


def plain_count(world, weights, cell):
    def arrive(position):
        if world.board.kind != "torus":
            return position
        return tuple((p - 1) % side + 1 for p, side in zip(position, world.board.size, strict=True))

    return sum(
        weight
        for (x, y), weight in weights.items()
        if world.states.get(arrive((cell[0] + x, cell[1] + y))) == 1
    )
