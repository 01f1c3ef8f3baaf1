"""Second opinions: a plain stepper that shares nothing with the product, and real bgolly."""

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from functools import lru_cache
from itertools import product
from pathlib import Path

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "life_logic"]

COMPASS = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)]
STEPS = {
    "square": COMPASS,
    "hex": [step for step in COMPASS if step[0] * step[1] >= 0],
    "von-neumann": [step for step in COMPASS if 0 in step],
}


def limited_to(kilobytes, *command):
    """The command, under that limit on its address space."""
    return ["sh", "-c", f'ulimit -v {kilobytes} && exec "$@"', "sh", *command]


def drawn(picture, left=1, top=1):
    return {
        (left + x, top + y)
        for y, line in enumerate(picture.split())
        for x, symbol in enumerate(line)
        if symbol == "O"
    }


def moved(cells, across, down):
    return {(x + across, y + down) for x, y in cells}


def cornered(cells):
    return moved(cells, -min(x for x, _ in cells), -min(y for _, y in cells)) if cells else set()


def json_cells(text):
    return [set(map(tuple, json.loads(line)["cells"])) for line in text.splitlines()]


def board_cells(board):
    lean = board.kind == "honeycomb"
    return [
        (c + lean * (r // 2), r)
        for r in range(1, board.rows + 1)
        for c in range(1, board.columns + 1)
    ]


def arrive(board, column, row):
    """The cell that is read for a position, by the table in Golly's documentation."""
    w, h, x, y = board.columns, board.rows, column - 1, row - 1
    if board.kind in ("plane", "bounded", "honeycomb", "strip") or (0 <= x < w and 0 <= y < h):
        return column, row
    if board.kind == "tube":
        return (x % w + 1, row) if w else (column, y % h + 1)
    x_out, y_out = not 0 <= x < w, not 0 <= y < h
    if board.kind == "torus":
        x, y = x + y // h * board.shift[0], y + x // w * board.shift[1]
    elif board.kind in ("cross", "sphere") and x_out and y_out:
        x, y = min(max(x, 0), w - 1), min(max(y, 0), h - 1)
    elif board.kind == "sphere":
        x, y = (0 if y < 0 else w - 1, x) if y_out else (y, 0 if x < 0 else h - 1)
    else:
        x = w - 1 - board.shift[0] - x if y_out and board.kind in ("klein-top", "cross") else x
        y = h - 1 - board.shift[1] - y if x_out and board.kind in ("klein", "cross") else y
    return x % w + 1, y % h + 1


def step(world, generations=1):
    """The cells of a world so many generations later."""
    birth, survival, cells = world.rule.birth_shapes, world.rule.survival_shapes, set(world.cells)
    for _ in range(generations):
        shapes = live_shapes(world, cells, cells)
        cells = {c for c, shape in shapes.items() if shape in (survival if c in cells else birth)}
    return cells


def live_shapes(world, live, occupied):
    """For each cell in play, a bit for each direction in which it sees a live cell."""
    board, shapes = world.board, dict.fromkeys(occupied, 0)
    if board.columns and board.rows:
        shapes |= dict.fromkeys(board_cells(board), 0)
    watchers = _watchers(board, world.rule.grid)
    for cell in live:
        for bit, watcher in watchers(cell):
            shapes[watcher] = shapes.get(watcher, 0) | bit
    return shapes


@lru_cache(maxsize=16)
def _watchers(board, grid):
    """A function from a cell to the cells that see it, each after the bit of that direction."""
    steps = [(1 << COMPASS.index((dx, dy)), dx, dy) for dx, dy in STEPS[grid]]
    if board.kind == "plane":
        return lambda cell: [(bit, (cell[0] - dx, cell[1] - dy)) for bit, dx, dy in steps]
    if board.columns and board.rows:
        table = defaultdict(list)
        for x, y in board_cells(board):
            for bit, dx, dy in steps:
                table[arrive(board, x + dx, y + dy)].append((bit, (x, y)))
        return table.__getitem__

    def along_an_endless_board(cell):
        near = [(bit, arrive(board, cell[0] - dx, cell[1] - dy)) for bit, dx, dy in steps]
        side, axis = (board.columns, 0) if board.columns else (board.rows, 1)
        return [(bit, other) for bit, other in near if 1 <= other[axis] <= side]

    return along_an_endless_board


def step_states(world, generations=1):
    """Each cell's state so many generations later, under WireWorld or a Generations rule."""
    rule, states = world.rule, dict(world.states)
    is_wireworld = str(rule) == "WireWorld"

    def fate(state, shape):
        if is_wireworld:
            return 1 if state == 3 and shape.bit_count() in (1, 2) else [0, 2, 3, 3][state]
        if state == 0:
            return int(shape in rule.birth_shapes)
        return 1 if state == 1 and shape in rule.survival_shapes else (state + 1) % rule.states

    for _ in range(generations):
        live = {cell for cell in states if states[cell] == 1}
        shapes = live_shapes(world, live, states)
        fates = {cell: fate(states.get(cell, 0), shape) for cell, shape in shapes.items()}
        states = {cell: state for cell, state in fates.items() if state}
    return states


def step_remembering(world, fate, generations):
    """The live cells of each generation, the latest first. `fate` gets a count and a history."""
    run = [set(world.cells), set(world.previous), *map(set, world.earlier)]
    for _ in range(generations):
        past = [*run, *[set()] * 8][:9]
        shapes = live_shapes(world, run[0], set().union(*past))
        lives = (c for c in shapes if fate(shapes[c].bit_count(), [c in some for some in past]))
        run.insert(0, set(lives))
    return run


def step_cube(world, generations=1):
    """Each cell's state on the cube, by counting. It takes no birth on 0."""
    board, rule, states = world.board, world.rule, dict(world.states)
    size = board.columns, board.rows, board.layers

    def wrapped(cell):
        if board.kind != "torus":
            return cell
        return tuple((part - 1) % side + 1 for part, side in zip(cell, size, strict=True))

    def is_on_board(cell):
        return board.kind == "plane" or all(1 <= p <= s for p, s in zip(cell, size, strict=True))

    for _ in range(generations):
        counts = Counter(
            wrapped((x + dx, y + dy, z + dz))
            for (x, y, z), state in states.items()
            for dx, dy, dz in product((-1, 0, 1), repeat=3)
            if state == 1 and (dx or dy or dz)
        )
        later = {c: 1 for c in counts if counts[c] in rule.birth and is_on_board(c)}
        for cell, state in states.items():
            survives = state == 1 and counts[cell] in rule.survival
            later[cell] = 1 if survives else (state + 1) % rule.states
        states = {cell: state for cell, state in later.items() if state}
    return states


def step_counts(columns, rows, cells, birth, survival):
    """One generation on a bounded board, straight from the two lists."""
    return {
        (x, y)
        for x in range(1, columns + 1)
        for y in range(1, rows + 1)
        if sum((x + dx, y + dy) in cells for dx, dy in COMPASS)
        in (survival if (x, y) in cells else birth)
    }


def bgolly(text, generation):
    """The cells that bgolly has at this generation, in its own coordinates."""
    with tempfile.TemporaryDirectory() as folder:
        source, result = Path(folder, "in.rle"), Path(folder, "out.mc")
        source.write_text(text)
        options = ["-q", "-q", "-a", "HashLife", "-m", str(generation), "-o", result]
        subprocess.run(["bgolly", *options, source], check=True, capture_output=True, timeout=60)
        lines = result.read_text().splitlines()
    nodes, level = [set()], 0
    for line in lines[1:]:
        if line[0] in ".*$":
            rows = enumerate(line.split("$"))
            nodes.append({(x, y) for y, row in rows for x, s in enumerate(row) if s == "*"})
            level = 3
        elif line[0] != "#":
            level, *parts = map(int, line.split())
            half = 2 ** (level - 1)
            quarters = (moved(nodes[n], i % 2 * half, i // 2 * half) for i, n in enumerate(parts))
            nodes.append(set().union(*quarters))
    return moved(nodes[-1], -(2**level // 2), 1 - 2**level // 2)


def bgolly_population(path, generation):
    """By its HashLife, which takes a power of two in one step."""
    command = ["bgolly", "-a", "HashLife", "-m", str(generation), path]
    done = subprocess.run(command, check=True, capture_output=True, text=True, timeout=120)
    return int(done.stdout.split()[-1].replace(",", ""))


def algorithm_for(rule):
    rules = os.environ.get("GOLLY_RULES", "/usr/share/golly/Rules")
    is_named = "/" not in rule
    return ["-a", "RuleLoader", "-s", f"{rules}/"] if is_named else ["-a", "Generations"]


def bgolly_states(path, generation, like, rules=None):
    """The states that bgolly has at this generation, placed as on the board of a world of ours.

    `rules` is a folder that holds the pattern's rule file.
    """
    algorithm = ["-a", "RuleLoader", "-s", f"{rules}/"] if rules else algorithm_for(str(like.rule))
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder, "out.mc")
        options = ["-q", "-q", *algorithm, "-m", str(generation), "-o", result]
        subprocess.run(["bgolly", *options, path], check=True, capture_output=True, timeout=120)
        lines = [line for line in result.read_text().splitlines() if line[:1].isdigit()]
    nodes, level = [{}], 0
    for line in lines:
        level, *parts = map(int, line.split())
        half, node = 2 ** (level - 1), {}
        for i, part in enumerate(parts):
            quarter = nodes[part] if level > 1 else {(0, 0): part} if part else {}
            node |= {(x + i % 2 * half, y + i // 2 * half): s for (x, y), s in quarter.items()}
        nodes.append(node)
    board, half = like.board, 2**level // 2
    across, down = (side // 2 + 1 if side else 0 for side in (board.columns, board.rows))
    return {(x - half + across, y + 1 - half + down): s for (x, y), s in nodes[-1].items()}
