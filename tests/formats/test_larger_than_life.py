"""Larger than Life's rule strings, and the files that hold them."""

import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st
from wide_rules import SHAPES, bgolly_wide, from_its_corner, weights_of

import life_logic as ll

BOSCO = "R5,C2,S33-57,B34-45"


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("R5,C0,M1,S34..58,B34..45,NM", BOSCO),
        ("R5,C1,M0,S33..57,B34..45,NM", BOSCO),
        ("5,34,45,34,58", BOSCO),
        ("r5, c2, s33-40,41-57, b34-45, nm", BOSCO),
        ("R2,C0,M1,S0..25,B25..25,NM", "R2,C2,S0-24,B"),
        ("R3,C7,S2,7,10-12,B3,N+", "R3,C7,S2,7,10-12,B3,N+"),
        ("R2,C2,S2,B3,N@A0B0C0H", "R2,C2,S2,B3,N@a0b0c0H"),
        ("R1,C2,S2-3,B3", "B3/S23"),
        ("1,3,3,3,4", "B3/S23"),
        ("R1,C3,S2,B2,NH", "B2/S2/C3H"),
        ("R1,C0,M1,S1..1,B1..1,NN", "B1/S0V"),
        ("R1,C2,S2-3,B3,NW111101111", "B3/S23"),
    ],
)
def test_spellings(text, same):
    rule = ll.parse_rule(text)
    assert str(rule) == same and rule == ll.parse_rule(same) == pickle.loads(pickle.dumps(rule))


@given(st.sampled_from(sorted(SHAPES)), st.integers(1, 9), st.integers(2, 256), st.data())
def test_a_rule_is_read_back_from_its_text(letter, reach, states, data):
    offsets = weights_of(letter, reach).keys()
    counts = st.sets(st.integers(0, len(offsets)), max_size=9)
    birth, survival = data.draw(counts), data.draw(counts)
    lists = (",".join(map(str, side)) for side in (survival, birth))
    rule = ll.parse_rule("R{},C{},S{},B{},N{}".format(reach, states, *lists, letter))
    assert (rule.birth, rule.survival, rule.states) == (birth, survival, states)
    assert set(rule.grid.offsets) == offsets and ll.parse_rule(str(rule)) == rule


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("R2,C2,S2,B3,NG", "NG, the Gaussian"),
        ("R2,C2,S2,B3,NL", "NL, the grid of triangles"),
        ("R1,C2,S2,B3,N@ffL", "triangles"),
        ("R1,C2,S2,B3,NW111111111,01", "gives each state a weight"),
        ("R1,C2,M1,S2..3,B3..3,NW111111111", "Drop M1"),
        ("R2,C2,S2,B3,NQ", "no neighbourhood NQ"),
        ("R501,C2,S2,B3", "Use 1 to 500"),
        ("R0,C2,S2,B3", "Use 1 to 500"),
        ("R26,C2,S2,B3,N@f", "the limit is 25"),
        ("R2,C257,S2,B3", "257 states"),
        ("R2,C2,S25,B3", "counts up to 24"),
        ("R2,C2,S9-4,B3", "run backwards"),
        ("R2,C2,S2,B3,N@ff", "takes 6 hexadecimal digits"),
        ("R1,C2,S0,B0,N@00", "no neighbours"),
        ("R2,C2,M2,S2..3,B3..3,NM", "Write Larger than Life like"),
        ("R2,C2,B3", "Write Larger than Life like"),
        ("R2,C2,S2,B3:K20*,20", "cannot run on the board 'klein-top 20x20'"),
        ("R2,C2,S2,B3:T20+1,20", "a torus with no shift"),
        ("R2,C2,S2,B3:P0,0", "Golly takes a size of 0,0 for 4,4"),
        ("3D4,5/5H", "hexahedral"),
    ],
)
def test_a_fault_is_named(text, words, cli):
    assert words in cli("run", "glider", "--rule", text, status=2).stderr


@pytest.mark.parametrize("form", ["rle", "dl", "json", "mc"])
@pytest.mark.parametrize(
    ("rule", "board", "size"),
    [
        (BOSCO, "torus", (30, 20)),
        (BOSCO, "torus", (7, 20)),  # Golly would widen it
        ("R2,C5,S2,7-9,B0,3,N#", "bounded", (9, 8)),
        ("R1,C2,S2,B3,NW1a1202121", "plane", (9, 8)),
    ],
)
@pytest.mark.filterwarnings("ignore:Golly has no")
def test_a_saved_world_opens_the_same(form, rule, board, size, tmp_path):
    world = ll.advance(ll.soup(0.4, size, board=board, rule=rule))
    ll.save(world, tmp_path / f"world.{form}")
    assert world.population and ll.load(tmp_path / f"world.{form}") == world


@pytest.mark.needs("bgolly")
def test_bgolly_runs_what_is_saved(tmp_path):
    world = ll.soup(0.5, (40, 30), board="torus", rule="R3,C4,S11-25,B12-18,NC")
    ll.save(world, tmp_path / "soup.rle")
    ours, theirs = ll.advance(world, 5), bgolly_wide(tmp_path / "soup.rle", 5)
    assert ours.population and from_its_corner(ours.states) == from_its_corner(theirs.states)


@pytest.mark.parametrize("suffix", ["T4,30", "T0,30"])
def test_a_narrow_board_is_widened_as_in_golly(suffix):
    with pytest.warns(UserWarning, match="at least twice the range"):
        world = ll.loads(f"x = 1, y = 1, rule = {BOSCO}:{suffix}\no!")
    assert world.board == ll.Board("torus", 10, 30)


def test_birth_on_zero_at_range_1_is_stored_as_it_is():
    assert ll.loads("x = 1, y = 1, rule = R1,C0,M0,S0..8,B0..3,NM:P5,5\no!").population == 1


@pytest.mark.needs("bgolly")
@pytest.mark.parametrize("rule", ["R1,C0,M0,S0..8,B0..3,NM", "B012/S23", "R1,C2,S1-2,B0-1,NN"])
@pytest.mark.parametrize("generation", [0, 1])
def test_birth_on_zero_at_range_1_is_saved_on_a_bounded_board(rule, generation, tmp_path):
    world = ll.advance(ll.soup(0.3, (9, 6), seed=1, board="bounded", rule=rule), generation)
    ll.save(world, tmp_path / "soup.rle")
    assert ll.load(tmp_path / "soup.rle") == world
    ours, theirs = ll.advance(world, 3), bgolly_wide(tmp_path / "soup.rle", generation + 3)
    assert ours.population and from_its_corner(ours.states) == from_its_corner(theirs.states)


@pytest.mark.parametrize(
    ("rule", "size", "form"),
    [("B012/S23", (9, 6), "macrocell"), ("B012/S23", (1, 6), "rle"), ("B012a/S23", (9, 6), "rle")],
)
def test_birth_on_zero_is_refused_where_larger_than_life_cannot_stand_in(rule, size, form):
    with pytest.raises(ll.LifeLogicError, match="beyond the edge"):
        ll.dumps(ll.soup(0.3, size, board="bounded", rule=rule), form)
