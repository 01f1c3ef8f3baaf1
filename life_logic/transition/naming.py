"""Finds the rule string for a transition, if one says the same."""

from life_logic.language.program import built_in_for
from life_logic.transition.cache import transition_of
from life_logic.transition.diagram import NEVER
from life_logic.transition.transition import Transition
from life_logic.world import Rule
from life_logic.world.rule import WIREWORLD


def rule_computed(transition: Transition) -> Rule | None:
    """Away from any edge. Beyond a truth table, it is checked against that rule's own clauses."""
    if transition.fault != NEVER:
        return None
    if transition.has_a_truth_table:
        return transition.rule
    for rule in transition.lists(), WIREWORLD:
        is_alike = (rule.grid, rule.states) == (transition.grid, transition.states)
        if is_alike and transition_of(built_in_for(rule), rule).inland == transition.inland:
            return rule
    return None
