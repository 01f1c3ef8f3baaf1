"""Blames a line of a rule file: the one that decided the counterexample's cell."""

from life_logic.automaton import Automaton
from life_logic.datalog.model import Model
from life_logic.equivalence.blame.suspect import Suspect
from life_logic.equivalence.counterexample import Counterexample
from life_logic.provenance.explain import citation


def suspect_lines(
    side: Automaton, example: Counterexample, given: int, right: int
) -> list[Suspect]:
    """None if no line matches, for then a line is missing."""
    model = Model(side.on(example.last.board).linked, reach=1)
    model.hand_over(example.last, {example.cell})
    cited = citation(model, example.cell)
    if cited is None or not cited.place.line:
        return []
    why = f"This line decides the cell, {cited.form}, and gives state {given} and not {right}."
    return [Suspect(cited.as_clause(), why)]
