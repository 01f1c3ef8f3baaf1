"""A quadtree answers as a plain set does, wherever its cells lie."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import bgolly, moved

import life_logic as ll
from life_logic.world import Box, bounding_box, in_reading_order
from life_logic.world.packed import pack
from life_logic.world.packing import to_array
from life_logic.world.tree_cells import as_tree

near = st.integers(-70, 70) | st.sampled_from([-33, -32, -31, 0, 1, 32, 33, 47, 48, 64, 65])
distances = near | st.integers(-(10**9), 10**9) | st.integers(-(2**130), 2**130)
clusters = st.frozensets(st.tuples(near, near), max_size=12)
anywhere = st.builds(
    lambda a, b, x, y: a | moved(b, x, y), clusters, clusters, distances, distances
)


@given(anywhere, distances, distances)
def test_it_is_the_set_that_it_was_made_from(cells, across, down):
    tree = as_tree(cells)
    assert list(tree) == in_reading_order(cells) and tree.population == len(tree) == len(cells)
    assert tree == cells and cells == tree and hash(tree) == hash(cells)
    assert bounding_box(tree) == bounding_box(cells) and bool(tree) == bool(cells)
    for cell in moved(cells, 1, 0) | {(across, down)}:
        assert (cell in tree) == (cell in cells)
    shifted = tree.shifted(across, down)
    assert set(shifted) == moved(cells, across, down)
    assert shifted == as_tree(moved(cells, across, down))
    assert (shifted == tree) == (not cells or across == down == 0)
    assert pickle.loads(pickle.dumps(tree)) == tree


@given(anywhere, clusters)
def test_sets_combine_in_any_form(one, other):
    tree = as_tree(one)
    for form in as_tree(other), pack(other), other:
        assert (tree | form, tree & form, tree - form) == (one | other, one & other, one - other)
        assert (form | tree, form & tree, form - tree) == (one | other, one & other, other - one)
        assert (tree == form) == (form == tree) == (one == other)


@given(clusters, near, near, st.integers(1, 5), st.integers(1, 5), st.integers(0, 7))
def test_a_picture_from_the_tree_is_the_one_from_the_cells(cells, left, top, columns, rows, power):
    scale, cells = 2**power, cells | ll.soup(0.02, (70, 70), seed=power).cells
    box = Box(left, top, 9 * columns * scale, 9 * rows * scale)
    assert as_tree(cells).packed() == pack(cells)
    assert np.array_equal(to_array(as_tree(cells), box, scale), to_array(cells, box, scale))
    assert set(filter(box.holds, as_tree(cells).within(box))) == set(filter(box.holds, cells))


@given(anywhere, st.integers(0, 10**70))
def test_macrocell_reads_back(cells, generation):
    world = ll.World(ll.Board(), ll.parse_rule("B2/S34H"), as_tree(cells | {(0, 0)}), generation)
    assert ll.loads(ll.dumps(world, "macrocell")) == world


@pytest.mark.needs("bgolly")
@pytest.mark.parametrize("board", ["plane", "torus"])
def test_golly_reads_our_macrocell_as_it_reads_our_rle(board):
    world = ll.soup(0.4, (75, 41), board=board, rule="HighLife")
    assert bgolly(ll.dumps(world, "macrocell"), 3) == bgolly(ll.dumps(world, "rle"), 3) != set()
    assert ll.loads(ll.dumps(world, "macrocell")) == world


def full_square(level):
    lines = [f"{k} {k - 3} {k - 3} {k - 3} {k - 3}" for k in range(4, level + 1)]
    return "\n".join(["[M2]", "********$" * 8, *lines])


def test_a_square_of_two_to_the_2000_cells_is_read_drawn_and_written(cli):
    from PIL import Image

    run = ("run", "-", "-n", 0)
    assert cli(*run, "--format", "csv", stdin=full_square(1000)).stdout.split()[1] == f"0,{4**1000}"
    cli(*run, "-o", "full.mc.gz", stdin=full_square(1000))
    assert ll.load("full.mc.gz") == ll.loads(full_square(1000))
    cli(*run, "-o", "full.png", stdin=full_square(1000))
    picture = np.array(Image.open("full.png"))
    assert picture.shape == (1025, 1025) and (picture[:1024, :1024] == picture[500, 500]).all()
    with pytest.raises(ll.LimitError, match="population"):
        len(ll.load("full.mc.gz").cells)


@pytest.mark.parametrize(
    "options",
    [(), ("--format", "json"), ("--to", "rle"), ("--to", "facts"), ("--engine", "compiled")],
)
def test_what_needs_every_cell_refuses_and_names_macrocell(cli, options):
    done = cli("run", "-", "-n", 1, "--last", *options, stdin=full_square(50) + "\n", status=2)
    assert "macrocell" in done.stderr and not done.stdout
