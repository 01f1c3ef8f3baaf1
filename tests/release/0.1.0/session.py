"""Uses every Python name that the manual describes."""

import json
import warnings
from itertools import islice
from pathlib import Path

import life_logic as ll


def show(world):
    print(repr(world), sorted(world.cells), sorted(world.previous))


# Values
board, rule = ll.Board("torus", columns=6, rows=5), ll.Rule.from_counts([3], [2, 3], grid="square")
world = ll.World(board, rule, [(2, 3), (3, 3), (4, 3)], generation=2)
print(board.kind, board.columns, board.rows, board.finite, ll.Board().finite)
print(rule, rule.grid, sorted(rule.birth), sorted(rule.survival), rule.positional)
print(world, world.board == board, world.rule == rule, world.generation, world.population)
print(world.box.left, world.box.top, world.box.width, world.box.height, world.to_array().tolist())
print(world._repr_svg_()[:4])
stored = ll.load("world.json")
print(ascii([stored.about.name, stored.about.author, stored.about.comments]))
mine = ll.Program("next_alive(Cell) <= neighbour_count(Cell, 2)", source="mine")
print(mine.text, mine.source, ll.Program.from_file("program.dl").source)

# Making, running and saving
for each in ll.life(columns=3, rows=3, cells=[[1, 2]], generations=1, birth=[1], survival=[]):
    show(each)
for each in ll.run(world, generations=5, every=2, engine="datalog", program="two_lines"):
    show(each)
print([each.generation for each in islice(ll.run(world), 3)])
show(ll.advance(ll.load("glider"), generations=9, engine="compiled", program=Path("program.dl")))
show(ll.advance(ll.load("blinker"), 2, program="brians_brain"))
show(ll.load(pattern="glider", size=(9, 8), board="klein", at=(3, 4), grid="hex", rule="B2/S34H"))
show(ll.load("blinker", board=board, rule=rule))
show(ll.loads(text="bo$2bo$3o!"))
show(ll.soup(density=0.4, size=(4, 3), seed=5, board="torus", grid="hex", rule="B2/S34H"))
show(ll.from_array(array=[[0, 1], [1, 1]], board="torus", grid="square", rule="HighLife"))
print(ll.parse_rule(text="2,3/3", grid="hex"), ll.parse_rule("tlife").positional)
print(ll.save(world=world, path="saved.txt", to="json"), Path("saved.txt").read_text())
ll.save(ll.run(world, 2), "run.gif")
print(Path("run.gif").read_bytes()[:3])

# Asking
print(ll.query(world=world, question="is_born(Cell) & neighbour_count(Cell, N)", program="life"))
found = ll.explain(world=world, cell=(3, 2), generations=1, depth=1, engine="auto", program=mine)
print(found, found.alive, found.proof.holds, json.dumps(found.as_json()))
print(ll.compare(first="two_lines", second=rule, grid="square").covers)
print([ll.compare(side, "B3/S23").verdict for side in ("no_arithmetic", mine, "brians_brain")])
table = ll.truth_table(program="program.dl", rule=None)
print(table, isinstance(table, ll.Rule), ll.truth_table("hex_directions", "B2/S34H"))
kind = ll.identify(world=ll.load("free_glider"), generations=20, engine="auto", program=None)
print(kind.kind, kind.period, kind.displacement, kind.speed, kind.settles_at, kind.population)
print(kind.generations_run, kind.population_settles_at)

# Searching
kept = []
for found in (
    ll.find_predecessor(ll.load("block"), generations=1, margin=0, orphan=False, smallest=True),
    ll.find_still_life(size=(3, 3), rule="Life", grid="square", count=None, on_found=kept.append),
    ll.find_still_life((3, 3), densest=True, timeout=600, program="two_lines"),
    ll.find_oscillator(size=(3, 3), period=2, symmetry="half-turn", min_population=3),
    ll.find_spaceship(size=(4, 4), period=4, shift=(1, 1), max_population=4),
):
    print(found, found.outcome, found.complete, found.optimal, len(found.worlds))
print(len(kept))

# Errors and notices
for error in ll.TextError, ll.LimitError, ll.MissingToolError, ll.TimeLimitError:
    print(issubclass(error, ll.LifeLogicError))
for call, error in (
    (lambda: ll.Program("next_alive(C) <= alve(C)"), ll.TextError),
    (lambda: ll.Board("torus", 10**6, 1), ll.LimitError),
):
    try:
        call()
    except error as refusal:
        print(refusal)
with warnings.catch_warnings(record=True) as notices:
    ll.save(stored, "lossy.cells")
print([notice.category.__name__ for notice in notices])
