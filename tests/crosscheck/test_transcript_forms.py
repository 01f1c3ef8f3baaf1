"""Ragged rows, colours, words and grids with no line between: no verdict on them may be false."""

from pathlib import Path
from random import Random

import pytest
from hypothesis import assume, given, note, seed, settings
from hypothesis import strategies as st
from oracle import board_cells, step
from strategies import seeds

import life_logic as ll
from life_logic.automaton import Automaton
from life_logic.crosscheck.crosscheck import judged
from life_logic.crosscheck.oracles import Text
from life_logic.crosscheck.printed import Printout, of_its_own_start, of_this_world
from life_logic.crosscheck.trace import Reference
from life_logic.formats.pattern import Source
from life_logic.language.template import Template

LIFE = ll.parse_rule("Life")
OURS = Reference(Automaton.built_in, is_tabulated=True)


def painted(code, text):
    return f"\x1b[{code}m{text}\x1b[0m"


# A live cell, a dead cell, what stands between two cells, and the form of a row.
CELLS = {
    "marks": ("O", ".", "", "{}"),
    "ragged": ("#", " ", "", "{}"),
    "ragged and spaced": ("*", " ", " ", "{}"),
    "ragged and doubled": ("[]", "  ", "", "{}"),
    "ragged in green": (painted(32, "o"), " ", "", "{}"),
    "decorated": (painted("1;32", "O"), painted(90, "."), " ", "{}"),
    "ink": (painted(31, "█"), painted(37, "█"), "", "{}"),
    "ink and plain": (painted("38;5;46", "o"), "o", " ", "| {} |"),
    "paper": ("\x1b[48;2;9;200;9m  ", "\x1b[48;2;0;0;0m  ", "", "{}\x1b[m"),
    "reversed and ragged": (painted(7, " "), " ", "", "{}"),
    "words": ("alive", "dead ", " ", "{}"),
    "truth": ("true", "false", " ", "{}"),
    "lists": ("on", "off", ",", "[{}]"),
    "words in colour": (painted(32, "live"), painted(31, "dead"), "\t", "{}"),
    "words of their own": ("zije", "nezije", " | ", "| {} |"),
    "quoted": ("'*'", "' '", ",", "[{}]"),
    "emoji": ("🟩", "⬜\ufe0f", "", "{}"),
}
GRIDS = {
    "nothing": "{rows}\n",
    "an empty line": "{rows}\n\n",
    "headings": "Generation {n}:\n{rows}\n\n",
    "rulings": "{rows}\n--------\n",
    "a clear screen": "\x1b[2J\x1b[H{rows}\n",
    "the cursor home": "\x1b[H{rows}",
}


def printed(run, board, cells, between):
    alive, dead, gap, form = CELLS[cells]

    def row(live, y):
        symbols = (alive if (x, y) in live else dead for x in range(1, board.columns + 1))
        return form.format(gap.join(symbols)).rstrip(" ")

    grids = ("\n".join(row(live, y) for y in range(1, board.rows + 1)) for live in run)
    return "".join(GRIDS[between].format(n=n, rows=rows) for n, rows in enumerate(grids))


def verdict(text, world=None, size=None):
    """The verdict alone, or the refusal: a diagnosis would take ten times as long."""

    def empty(size):
        return ll.World(ll.Board("bounded", *size) if size else ll.Board(), LIFE, set())

    printout = Printout(Source(text, "out.txt"), (1, 0), Template(), OURS)
    try:
        trace = of_this_world(printout, world) if world else of_its_own_start(printout, size, empty)
        return judged(Text("it", trace), trace, None, "it", OURS).verdict
    except ll.LifeLogicError as error:
        return str(error)


def verdicts(text, world):
    """With the pattern, with the size alone, and with neither."""
    return [verdict(text, world), verdict(text, size=world.board.size), verdict(text)]


GLIDER = ll.World(ll.Board("bounded", 7, 5), LIFE, {(2, 1), (3, 2), (1, 3), (2, 3), (3, 3)})
RUN = [step(GLIDER, n) for n in range(4)]
WRONG = [*RUN[:3], RUN[3] ^ {(2, 3)}]


@pytest.mark.parametrize("between", GRIDS)
@pytest.mark.parametrize("cells", CELLS)
def test_every_form_gets_its_verdict(cells, between):
    assert verdicts(printed(RUN, GLIDER.board, cells, between), GLIDER) == ["agrees"] * 3
    assert verdicts(printed(WRONG, GLIDER.board, cells, between), GLIDER) == ["differs"] * 3


@seed(1)
@settings(max_examples=30, database=None)
@given(seeds, st.sampled_from(list(CELLS)), st.sampled_from(list(GRIDS)), st.booleans())
def test_no_verdict_is_false(random, cells, between, is_trimmed):
    board = ll.Board("bounded", random.randint(3, 7), random.randint(3, 7))
    density = random.choice([0.2, 0.4])
    world = ll.World(board, LIFE, {c for c in board_cells(board) if random.random() < density})
    run = [step(world, n) for n in range(random.randint(2, 4))]
    wrong, at = list(run), random.randrange(1, len(run))
    wrong[at] = run[at] ^ {random.choice(board_cells(board))}
    assume(world.cells and (wrong[-1] or not is_trimmed))  # else the wrong grid is trimmed away
    for generations, false in (run, "differs"), (wrong, "agrees"):
        text = printed(generations, board, cells, between)
        text = text.rstrip("\n") if is_trimmed else text
        note(text)
        assert false not in verdicts(text, world)


def test_what_is_in_doubt_is_refused_with_the_option_that_settles_it():
    across, down = "...\nOOO\n...\n", ".O.\n.O.\n.O.\n"
    # It is a wrong run of one blinker, or a right one of two.
    empty = "...\n"
    text = "".join(empty + grid + empty for grid in (across, down, down, across))
    assert "size=" in verdict(text) and verdict(text, size=(3, 5)) == "differs"
    at_a_wall = "Step 0\n  #\n  #\n  #\nStep 1\n\n ##\n\n"
    assert "size=" in verdict(at_a_wall) and verdict(at_a_wall, size=(3, 3)) == "agrees"
    assert verdict(at_a_wall, size=(4, 3)) == "differs"


def test_a_ragged_run_that_drifts_or_is_cut_short():
    drifting = [{(x, y + n) for x, y in cells} for n, cells in enumerate(RUN[:2])]
    assert "agrees" not in verdicts(
        printed(drifting, GLIDER.board, "ragged", "an empty line"), GLIDER
    )
    cut = printed(RUN, GLIDER.board, "ragged", "headings").rstrip().rpartition("\n")[0]
    assert not {"agrees", "differs"} & set(verdicts(cut, GLIDER))


@pytest.mark.parametrize(
    ("cells", "old", "new"),
    [
        ("words", "alive", "aliv"),
        ("lists", "on,", ""),
        ("ink", "[31m", "[33m"),
        ("paper", "9;200;9", "1;2;3"),
        ("ragged", "#", "?"),
        ("marks", "O", "\x1b[3CO"),
    ],
)
def test_a_cell_that_is_neither_is_refused(cells, old, new):
    random, text = Random(0), printed(RUN, GLIDER.board, cells, "an empty line")
    places = [at for at in range(len(text)) if text.startswith(old, at)]
    for at in places[0], random.choice(places), places[-1]:
        spoilt = text[:at] + new + text[at + len(old) :]
        assert not {"agrees", "differs"} & set(verdicts(spoilt, GLIDER))


def test_headings_are_not_taken_for_grids_among_ragged_rows():
    assert verdict("-- 0 --\n\n#\n#\n\n-- 1 --\n\n\n\n\n") == "agrees"


def test_words_mean_what_they_say():
    inverted = [set(board_cells(GLIDER.board)) - cells for cells in RUN]
    assert "agrees" not in verdicts(printed(inverted, GLIDER.board, "words", "headings"), GLIDER)


def test_a_matrix_of_words_at_the_prompt():
    query = "?- step([[off,off,off],[on,on,on],[off,off,off]], N).\n"
    assert verdict(query + "N = [[off, on, off], [off, on, off], [off, on, off]].\n") == "agrees"
    assert verdict(query + "N = [[off, on, off], [off, on, off], [off, on, on]].\n") == "differs"


SHOWS = """
show(Grid, 0) :- !, draw(Grid).
show(Grid, N) :- draw(Grid), evolve(Grid, Next), M is N - 1, show(Next, M).
word(1, alive). word(0, dead).
mark(1, '*'). mark(0, '.').
"""
DRAWINGS = {
    "draw(G) :- maplist(maplist(word), G, W), print(W), nl.": "'alive' alive",
    "draw(G) :- forall(member(R, G), (maplist(mark, R, W), writeq(W), nl)).": "'*' alive",
    """draw(G) :- write('\\e[H\\e[2J'), forall(member(R, G), (forall(member(C, R),
        (P is 40 + 2 * C, format('\\e[~dm  \\e[0m', [P]))), nl)).""": "on green '  ' alive",
    """draw(G) :- forall(member(R, G), (forall(nth0(I, R, 1), format('~t~*|#', [I])), nl)),
        nl.""": "ragged",
}


@pytest.mark.needs("swipl")
@pytest.mark.parametrize("draw", DRAWINGS, ids=range(len(DRAWINGS)))
def test_what_a_goal_prints(cli, draw):
    life = (Path(__file__).parent / "lifes/rows_of_bits.pl").read_text()
    Path("mine.pl").write_text(
        life + SHOWS + draw.replace("draw(", "paint(") + "\ndraw(G) :- paint(G)."
    )
    found = ll.crosscheck(GLIDER, 3, prolog="mine.pl", goal="show(Grid, Generations)")
    assert found.verdict == "agrees" and DRAWINGS[draw] in str(found)
