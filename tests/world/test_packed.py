"""Packed cells behave as the set of their tuples does."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from oracle import moved

from life_logic.world import Box, bounding_box, in_reading_order
from life_logic.world.cells import slanted_span
from life_logic.world.packed import pack
from life_logic.world.packing import from_array, runs, to_array
from life_logic.world.states import States

near = st.integers(-130, 130)
cell_sets = st.frozensets(st.tuples(near | st.integers(-(10**9), 10**9), near))


@given(cell_sets, near, near)
def test_a_packed_set_equals_the_plain_one(cells, across, down):
    packed = pack(cells)
    assert packed == cells and hash(packed) == hash(cells)
    assert list(packed) == in_reading_order(cells)
    assert ((across, down) in packed) == ((across, down) in cells)
    assert packed.box == bounding_box(cells)
    assert packed.shifted(across, down) == pack(moved(cells, across, down))
    assert not cells or packed.slanted_span() == slanted_span(cells)


@given(cell_sets, near, near)
def test_arrays(cells, left, top):
    box = Box(left, top, 101, 70)
    assert from_array(to_array(cells, box), left, top) == set(filter(box.holds, cells))


def test_runs_are_whole_across_batches():
    found = list(runs(States(from_array(np.ones((3, 900_000), bool), -5, 0))))
    assert np.concatenate([lengths for _, _, lengths, _ in found]).tolist() == [900_000] * 3
