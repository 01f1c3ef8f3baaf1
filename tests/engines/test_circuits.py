"""The circuit that a transition is minimised to."""

import pytest

import life_logic as ll
from life_logic.engines.circuit import synthesis
from life_logic.engines.circuit.circuit import ZERO, Gate, gates_of, round_of
from life_logic.language.built_in import open_program
from life_logic.transition.derivation import derived


def test_a_gate_with_a_twin_in_the_next_row_is_worked_out_once():
    above, own, below = (Gate("cell", offset=(0, row)) for row in (-1, 0, 1))
    plan = round_of(synthesis._ones_and_mixed(above, own, below))
    assert sorted(one.operation for one in plan.gates) == ["cell", "or", "xor", "xor"]
    assert sorted(one.operation for one in plan.kept) == ["cell", "xor"]


def test_every_formulation_of_life_gets_the_same_circuit():
    def wiring(name):
        transition = derived(open_program(name), ll.parse_rule("Life"))
        gates = gates_of(synthesis.circuit_for.__wrapped__(transition))
        return [(one.operation, one.offset, *map(gates.index, one.inputs)) for one in gates]

    assert wiring("life") == wiring("nine_cell_sum") == wiring("two_lines") != wiring("almost_life")


def test_a_wrong_circuit_is_never_used(monkeypatch):
    monkeypatch.setattr(synthesis, "_circuits_for", lambda *arguments: [(ZERO,)])
    with pytest.raises(AssertionError, match="does not match"):
        synthesis.circuit_for.__wrapped__(derived(open_program("life"), ll.parse_rule("B3/S23")))
