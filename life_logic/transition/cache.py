"""The disk cache of transitions."""

import json
from typing import Any

from life_logic import cache, limits
from life_logic.datalog.linking import link
from life_logic.language.built_in import rule_file
from life_logic.language.program import Program
from life_logic.transition.diagram import Count, Diagram, Input, Node
from life_logic.transition.transition import Transition
from life_logic.world import PLANE, Grid, Rule
from life_logic.world.bit_planes import state_planes

_MOST_NODES = limits.TABLE_NODES


def entry_for(kind: str, program: Program, rule: Rule) -> str:
    """A cache key that covers the program, its rule files and its facts."""
    linked = link(PLANE, rule, program)
    # A wide rule's text says all its facts, and far more briefly.
    facts = str(rule) if rule.grid.is_wide else ascii(linked.facts)
    return cache.name_for(kind, program.text, *map(rule_file, linked.files), facts, rule.grid.name)


def kept_transition(program: Program, rule: Rule, with_counts: bool = False) -> Transition | None:
    kept = cache.read(_entry(program, rule, with_counts)) if cache.is_on() else None
    return _read(rule.grid, kept.decode()) if kept else None


def keep_transition(
    transition: Transition, program: Program, rule: Rule, with_counts: bool = False
) -> None:
    if cache.is_on() and sum(len(one.nodes) for one in transition.anywhere) <= _MOST_NODES:
        cache.write(_entry(program, rule, with_counts), _written(transition).encode())


def _entry(program: Program, rule: Rule, with_counts: bool) -> str:
    return entry_for("counts" if with_counts else "table", program, rule)


def _written(transition: Transition) -> str:
    interior = () if transition.interior == transition.anywhere else transition.interior
    diagrams = transition.edge_effect, transition.fault, *transition.anywhere, *interior
    counts = [_count_as_lists(count, transition.grid) for count in transition.counts]
    return json.dumps([transition.states, counts, *map(_as_lists, diagrams)])


def _as_lists(diagram: Diagram) -> list[Any]:
    """The inputs are listed once and the nodes flat, which a long table reads back far sooner."""
    inputs = {one: number for number, one in enumerate(sorted(diagram.inputs))}
    nodes = [part for one, low, high in diagram.nodes for part in (inputs[one], low, high)]
    return [list(inputs), nodes, diagram.root]


def _count_as_lists(count: Count, grid: Grid) -> list[Any]:
    """The grid's own stencil, which can be huge, is left out."""
    weights = None if count.stencil == grid.stencil else count.stencil.weights.tolist()
    return [weights, _as_lists(count.question)]


def _read(grid: Grid, text: str) -> Transition:
    states, written_counts, *written = json.loads(text)
    edge_effect, fault, *planes = (_diagram(*one) for one in written)
    count = len(state_planes(states))
    anywhere, interior = tuple(planes[:count]), tuple(planes[-count:])
    counts = tuple(_count(grid, *one) for one in written_counts)
    return Transition(grid, states, anywhere, interior, edge_effect, fault, counts)


def _diagram(inputs: list[Any], nodes: list[int], root: int) -> Diagram:
    listed = [Input(tuple(cell), asks) for cell, asks in inputs]
    asked = [listed[number] for number in nodes[::3]]
    return Diagram(tuple(map(Node, asked, nodes[1::3], nodes[2::3])), root)


def _count(grid: Grid, weights: list[Any] | None, question: list[Any]) -> Count:
    from life_logic.world.stencil import Stencil  # it needs NumPy

    return Count(grid.stencil if weights is None else Stencil(weights), _diagram(*question))
