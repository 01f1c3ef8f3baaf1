"""Saved output in unknown formats: "agrees" means that every cell of every grid was compared."""

import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import assume, given, note, settings
from hypothesis import strategies as st
from oracle import ROOT, board_cells, step
from strategies import seeds

import life_logic as ll
from life_logic.automaton import Automaton
from life_logic.crosscheck.crosscheck import judged
from life_logic.crosscheck.oracles import Text
from life_logic.crosscheck.printed import Printout, of_this_world
from life_logic.crosscheck.trace import Reference
from life_logic.formats.pattern import Source
from life_logic.language.template import Template

OURS = Reference(Automaton.built_in, is_tabulated=True)


def transcript(generations, alive="O", dead=".", row="{}", gap="", grid="{rows}\n\n", flip=None):
    glider, text = ll.load("glider"), "?- glider(4).\n"
    for n in generations:
        cells = step(glider, n) ^ ({flip[1]} if flip and flip[0] == n else set())
        lines = (
            gap.join(alive if (c, r) in cells else dead for c in range(1, 11)) for r in range(1, 11)
        )
        text += grid.format(n=n, rows="\n".join(map(row.format, lines)))
    return text + "true.\n"


STYLES = [
    {},
    {"alive": "1", "dead": "0", "gap": " "},
    {"alive": ".", "dead": "O"},
    {"alive": "X", "dead": "_", "grid": "Generace {n}:\n{rows}\n"},
    {"alive": "*", "dead": "-", "row": "|{}|", "grid": "+----------+\n{rows}\n+----------+\n"},
    {"alive": "#", "dead": " ", "row": "|{}|", "grid": "------------\n{rows}\n------------\n\n"},
    {"alive": "#", "dead": ".", "row": "#{}#", "grid": "############\n{rows}\n############\n\n"},
    {"alive": "x", "dead": " ", "grid": "{rows}\n==========\n"},
    {"alive": "o", "dead": ".", "gap": " ", "row": "   | {} |"},
    {"alive": "1", "dead": "0", "gap": ",", "row": "[{}]"},
    {"alive": "█", "dead": "·", "grid": "{rows}\n"},
    {"grid": "{rows}\n----------\n"},
    {"alive": "##", "dead": "..", "grid": "--- {n} ---\n{rows}\n"},
    {"alive": "[]", "dead": "  ", "row": "|{}|"},
    {"alive": "X", "dead": " ", "gap": " | ", "row": "| {} |"},
    {"alive": "1", "dead": "0", "grid": "{n}\n{rows}\n\n"},
    {"alive": "ž", "dead": "č", "grid": "\x1b[2J\x1b[H{n}. generace\n{rows}\n"},
]


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("start", [0, 1])
def test_a_transcript_in_any_format(cli, style, start):
    check = ("crosscheck", "glider", "--transcript", "out.txt")
    Path("out.txt").write_text(transcript(range(start, 5), **style), newline="\r\n")
    printed = cli(*check).stdout
    assert f"{style.get('alive', 'O')!r} alive" in printed
    assert f"agrees on every cell of generations {start} to 4" in printed
    Path("out.txt").write_text(transcript(range(start, 5), flip=(3, (7, 8)), **style))
    printed = cli(*check, status=1).stdout
    assert "differs in generation 3, at [7,8]" in printed
    assert "......_...    ......X..." in printed


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("", []),
        ("?- glider(4).\ntrue.\n", []),
        (transcript([0]), []),
        (transcript(range(3)), ["-n", 4]),
        (transcript(range(3))[:-40], []),
        (transcript(range(3), row="{}."), []),
        (transcript(range(3))[:-30] + "?" + transcript(range(3))[-29:], []),
    ],
)
def test_no_grids_or_too_few_never_agree(cli, text, options):
    Path("out.txt").write_text(text)
    assert (
        "agrees"
        not in cli("crosscheck", "glider", "--transcript", "out.txt", *options, status=2).stdout
    )


def verdict(text, world=None, folder=Path(), **options):
    (folder / "out.txt").write_text(text)
    with suppress(ll.LifeLogicError):
        return ll.crosscheck(world, transcript=folder / "out.txt", **options).verdict
    return "refused"


def grids_of(world, count, style):
    """For each generation, a list of rows, each a list of symbols."""
    symbols = style.get("dead", "."), style.get("alive", "O")
    columns, rows = (range(1, side + 1) for side in (world.board.columns, world.board.rows))
    return [
        [[symbols[(column, row) in cells] for column in columns] for row in rows]
        for cells in (step(world, n) for n in range(count))
    ]


def printed(grids, style):
    def rows(grid):
        return "\n".join(style.get("row", "{}").format(style.get("gap", "").join(r)) for r in grid)

    form = style.get("grid", "{rows}\n\n")
    return "?- go.\n" + "".join(form.format(n=n, rows=rows(g)) for n, g in enumerate(grids))


def changed(grids, change, style, random):
    """The grids with one cell, row or grid changed."""
    alive, dead = style.get("alive", "O"), style.get("dead", ".")
    at = random.randrange(len(grids))
    grid = [list(row) for row in grids[at]]
    y, x = random.randrange(len(grid)), random.randrange(len(grid[0]))
    other, symbol = {alive: dead, dead: alive}, random.choice([alive, dead])
    row, middle = grid[y], random.randrange(1, len(grids) - 1)
    with_row = {
        "flip a cell": [[*row[:x], other[row[x]], *row[x + 1 :]]],
        "garble a cell": [[*row[:x], random.choice("?7q@") * len(alive), *row[x + 1 :]]],
        "drop a cell": [row[:x] + row[x + 1 :]],
        "add a cell": [[*row[:x], alive, *row[x:]]],
        "drop a row": [],
        "repeat a row": [row, row],
        "add a longer row": [row, [*row, alive, dead]],
    }
    with_grid = {
        "widen a grid": [[*row, alive if row is grid[y] else symbol] for row in grid],
        "narrow a grid": [row[1:] for row in grid],
        "border a grid": [[dead, *row, dead] for row in [grid[0], *grid, grid[-1]]],
        "redraw a grid": [["%&"[cell == alive] * len(alive) for cell in row] for row in grid],
        "mirror a grid": grid[::-1],
    }
    if change == "drop a grid":
        return grids[:middle] + grids[middle + 1 :]
    if change == "repeat a grid":
        return grids[: at + 1] + grids[at:]
    new = with_grid[change] if change in with_grid else grid[:y] + with_row[change] + grid[y + 1 :]
    return [*grids[:at], new, *grids[at + 1 :]]


CHANGES = [
    *(f"{verb} a cell" for verb in ("flip", "garble", "drop", "add")),
    *("drop a row", "repeat a row", "add a longer row"),
    *(f"{verb} a grid" for verb in ("widen", "narrow", "border", "redraw", "mirror")),
    *("drop a grid", "repeat a grid"),
]


@pytest.mark.parametrize("style", STYLES, ids=range(len(STYLES)))
@settings(max_examples=4)
@given(seeds, st.integers(4, 9))
def test_no_change_to_a_right_transcript_agrees(style, random, rows):
    board = ll.Board("bounded", 10, rows)
    cells = {cell for cell in board_cells(board) if random.random() < 0.4}
    world = ll.World(board, ll.parse_rule("Life"), cells)

    def agrees(grids):
        """The verdict alone: to diagnose each difference would take ten times as long."""
        with suppress(ll.LifeLogicError):
            text = Source(printed(grids, style), "out.txt")
            trace = of_this_world(Printout(text, (1, 0), Template(), OURS), world)
            return judged(Text("it", trace), trace, None, "it", OURS).verdict == "agrees"
        return False

    grids = grids_of(world, 4, style)
    assume(all(grids.count(grid) == 1 for grid in grids) and step(world, 3))
    assert agrees(grids)
    for change in CHANGES:
        wrong = changed(grids, change, style, random)
        note(f"{change}:\n{printed(wrong, style)}")
        assert wrong == grids or not agrees(wrong)


@pytest.mark.parametrize("spelling", ["[{},{}]", "{}-{}", "cell({}, {})", "({},{})", "{}/{}"])
@pytest.mark.parametrize("origin", [0, 1])
def test_lists_of_cells(cli, spelling, origin):
    glider = ll.load("glider")

    def text(generations):
        lists = (
            ",".join(spelling.format(c - 1 + origin, r - 1 + origin) for c, r in cells)
            for cells in generations
        )
        return "?- go([3], [2,3]).\n" + "".join(f"Next = [{x}].\n" for x in lists)

    run = [sorted(step(glider, n)) for n in range(5)]
    assert verdict(text(run), glider) == verdict(text(run)) == "agrees"
    assert ("counts from 0" in cli("crosscheck", "glider", "--transcript", "out.txt").stdout) == (
        origin == 0
    )
    assert verdict(text(run), glider, origin=1) == ("agrees" if origin else "differs")
    assert verdict(text([*run[:4], run[4][1:]]), glider) == "differs"
    assert verdict(text([*run[:4], [*run[4], (14, 2)]]), glider) == "differs"
    assert verdict(text(run)[:-3] + "|...].", glider) == "refused"
    assert verdict(text(run) + "..O.\n.O..\n....\n", glider) == "refused"


@pytest.mark.parametrize("style", [one for one in STYLES if one.get("grid") != "{rows}\n"])
def test_with_no_pattern_the_first_grid_is_the_start(cli, style):
    Path("out.txt").write_text(transcript(range(3, 8), **style))
    said = cli("crosscheck", "--transcript", "out.txt").stdout
    assert "bounded 10x10" in said and "agrees on every cell of generations 0 to 4" in said
    assert verdict(transcript(range(3, 8), flip=(6, (7, 8)), **style)) == "differs"


LEAKY = ".......\n..OOO..\n" + ".......\n" * 3 + "\n" + "...O...\n" * 3 + ".......\n" * 2


def test_a_cell_born_in_a_dead_border_is_not_dropped(cli):
    world = ll.loads("[[2,1],[3,1],[4,1]]", size=(5, 3))
    assert verdict(LEAKY, world) == "refused"
    assert verdict(LEAKY.replace("\n\n...O...", "\n\n......."), world) == "agrees"
    # With no size, the border is part of the board, where a cell should have been born.
    assert verdict(LEAKY.replace("\n\n...O...", "\n\n.......")) == "differs"


def test_grids_beyond_those_asked_for_are_compared_too(cli):
    assert verdict(transcript(range(5), flip=(4, (7, 8))), ll.load("glider"), generations=2) == (
        "differs"
    )


def test_numbered_headings_may_not_skip_or_start_late(cli):
    glider, style = ll.load("glider"), {"grid": "Generation {n}:\n{rows}\n"}
    assert verdict(transcript([0, 1, 4, 5], **style), glider) == "refused"
    assert verdict(transcript([5, 6, 7], **style), glider) == "refused"
    assert verdict(transcript([5, 6, 7], **style)) == "agrees"


def test_a_pattern_that_is_moved_agrees_only_once_the_origin_is_given(cli):
    glider, moved = ll.load("glider"), transcript(range(4, 8))
    assert (verdict(moved, glider), verdict(moved, glider, origin=0)) == ("refused", "agrees")


def test_tables_row_numbers_and_lists_of_rows(cli):
    glider = ll.load("glider")
    grids, ruled = grids_of(glider, 4, {}), "+---" * 10 + "+\n"
    table = "\n".join(
        ruled + "".join(f"| {' | '.join(row)} |\n{ruled}" for row in grid) for grid in grids
    )
    numbered = "\n".join(
        "   1234567890\n" + "".join(f"{y:2} {''.join(row)}\n" for y, row in enumerate(grid, 1))
        for grid in grids
    )
    bits = [[[int(cell == "O") for cell in row] for row in grid] for grid in grids]
    for text in table, numbered, "\n".join(f"G = {grid}." for grid in bits), json.dumps(bits):
        assert verdict(text, glider) == verdict(text) == "agrees", text


def test_a_transcript_in_cp1250_keeps_its_symbols_apart(cli):
    Path("out.txt").write_bytes(transcript(range(3), "ť", "Ť").encode("cp1250"))
    assert "'ť' alive and 'Ť' dead" in cli("crosscheck", "glider", "--transcript", "out.txt").stdout


def test_a_transcript_is_diagnosed_from_its_own_steps(cli):
    soup = ll.soup(0.5, (12, 9), seed=1)
    for theirs, words in [
        (ll.soup(0.5, (12, 9), seed=1, rule="HighLife"), "follows B36/S23"),
        (ll.soup(0.5, (12, 9), seed=1, board="torus"), "wraps round its edges"),
    ]:
        Path("out.txt").write_text(printed(grids_of(theirs, 4, {}), {}))
        assert words in ll.crosscheck(soup, transcript="out.txt").diagnosis
    turned = [list(zip(*grid, strict=True)) for grid in grids_of(soup, 4, {})]
    Path("out.txt").write_text(printed(turned, {}))
    assert "rows and columns swapped" in ll.crosscheck(soup, transcript="out.txt").diagnosis


def test_lists_from_a_board_of_unknown_size_do_not_differ_at_its_edge(cli):
    glider = ll.load("glider")
    text = "\n".join(json.dumps(sorted(step(glider, n))) for n in range(33))
    assert (verdict(text), verdict(text, size=(10, 10))) == ("refused", "agrees")


def test_the_recordings_check_themselves(cli):
    recording = ROOT / "fixtures/transcripts/row.txt"
    found = json.loads(cli("crosscheck", "--transcript", recording, "--format", "json").stdout)
    assert (found["verdict"], found["generations"]) == ("agrees", [0, 40])


def test_a_wrong_run_is_not_read_oddly_until_it_fits(cli):
    assert verdict("111\n101\n111\n\n111\n111\n111\n") == "differs"
    vanishing = "......\n..##..\n..##..\n......\n\n" + "......\n" * 4
    assert (verdict(vanishing), verdict(vanishing, size=(6, 4))) == ("refused", "differs")
    Path("out.txt").write_text("...\n###\n...\n\n###\n###\n###\n")
    assert "'#' alive" in cli("crosscheck", "--transcript", "out.txt", status=1).stdout


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("?- step([1-2,2-2,3-2], N).\nN = [2-1,2-2,2-3].", "agrees"),
        ("?- two([1-2,2-2,3-2], A, B).\nA = [1-1,1-2,2-1,2-2],\nB = [1-1,1-2,2-1,2-2].", "differs"),
        ("?- step([[0,0,0],[1,1,1],[0,0,0]], N).\nN = [[0,1,0],[0,1,0],[0,1,0]].", "agrees"),
        ("?- life(3,3,[[0,1],[1,1],[2,1]],1,[3],[2,3]).\n...\n###\n...\n\n.#.\n.#.\n.#.", "agrees"),
        (
            "?- life(3,3,[[1,2],[2,2],[3,2]],1,[3],[2,3]).\n##.\n##.\n...\n\n##.\n##.\n...",
            "differs",
        ),
        ("?- go.\n...\n###\n...\n\n.#.\n.#.\n.#.\n\n?- go.\n.#.\n.#.\n.#.", "refused"),
        ("0: [1-2,2-2,3-2]\n1: [2-1,2-2,2-3]\n2: [1-2,2-2,3-2]", "agrees"),
        ("```\n0\t0\t0\n1\t1\t1\n0\t0\t0\n\n|: 0\t1\t0\n0\t1\t0\n0\t1\t0\n```", "agrees"),
        ((" " * 20 + "\n") * 3000, "refused"),
        ("[(-2)-(-1),(-1)-(-1),0-(-1)]\n[(-1)-(-2),(-1)-(-1),(-1)-0]", "agrees"),
        ("[Cell(1,2),Cell(2,2),Cell(3,2)]\n[Cell(2,1),Cell(2,2),Cell(2,3)]", "agrees"),
        ("[点(1,2),点(2,2),点(3,2)]\n[点(2,1),点(2,2),点(2,3)]", "agrees"),
        ("[[(-1),(2)],[(0),(2)],[(1),(2)]]\n[[0,1],[0,2],[0,3]]", "agrees"),
        ("?- life([(1)-(2),(2)-(2),(3)-(2)]).\n[1-1,1-2,2-1,2-2]\n[1-1,1-2,2-1,2-2]", "differs"),
        ("Run = [[(1,1),(2,1)],[]].", "agrees"),
        ("Run = [[(1,1)],[(1,1)]].", "differs"),
        ("[r(0,0,1),r(0,1,1)]\n[r(0,0,1),r(0,1,1)]", "refused"),
    ],
    ids=range(17),
)
def test_a_session_as_it_is_pasted(cli, text, expected):
    assert verdict(text) == expected
