"""Second opinions: a plain stepper that shares nothing with the product, and real bgolly."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "life_logic"]

COMPASS = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)]
STEPS = {
    "square": COMPASS,
    "hex": [step for step in COMPASS if step[0] * step[1] >= 0],
    "von-neumann": [step for step in COMPASS if 0 in step],
}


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
    if board.kind in ("plane", "bounded", "honeycomb") or (0 <= x < w and 0 <= y < h):
        return column, row
    x_out, y_out = not 0 <= x < w, not 0 <= y < h
    if board.kind in ("cross", "sphere") and x_out and y_out:
        x, y = min(max(x, 0), w - 1), min(max(y, 0), h - 1)
    elif board.kind == "sphere":
        x, y = (0 if y < 0 else w - 1, x) if y_out else (y, 0 if x < 0 else h - 1)
    else:
        x = w - 1 - x if y_out and board.kind in ("klein-top", "cross") else x
        y = h - 1 - y if x_out and board.kind in ("klein", "cross") else y
    return x % w + 1, y % h + 1


def step(world, generations=1):
    """The cells of a world so many generations later."""
    board, rule, cells = world.board, world.rule, set(world.cells)
    for _ in range(generations):
        near = {(x + dx, y + dy) for x, y in cells for dx, dy in [*COMPASS, (0, 0)]}
        cells = {
            (x, y)
            for x, y in (near if board.kind == "plane" else board_cells(board))
            if sum(
                1 << COMPASS.index((dx, dy))
                for dx, dy in STEPS[rule.grid]
                if arrive(board, x + dx, y + dy) in cells
            )
            in (rule.survival_shapes if (x, y) in cells else rule.birth_shapes)
        }
    return cells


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
