"""Transitions kept between runs."""

import json

from life_logic import cache
from life_logic.datalog.rulebook import rulebook
from life_logic.language.program import Program, rule_file
from life_logic.transition.diagram import Diagram, Input, Node
from life_logic.transition.transition import Transition
from life_logic.world import PLANE, Rule

# Raise it with any change to how a transition is derived, or a program's locality.
_VERSION = "4"
_MOST_NODES = 20_000


def entry_for(kind: str, program: Program, rule: Rule) -> str:
    """A name in the cache that is made from every clause and fact that the program stands on."""
    book = rulebook(PLANE, rule, program)
    sources = program.text, *map(rule_file, book.files), ascii(book.facts)
    return cache.name_for(kind, _VERSION, *sources)


def transition_of(program: Program, rule: Rule) -> Transition:
    """The program's confirmed transition."""
    if not cache.is_on():
        return _derived(program, rule)
    name = entry_for("table", program, rule)
    if kept := cache.read(name):
        return _read(rule.grid, kept.decode())
    transition = _derived(program, rule)
    if sum(len(diagram.nodes) for diagram in transition.anywhere) <= _MOST_NODES:
        cache.write(name, _written(transition).encode())
    return transition


def _derived(program: Program, rule: Rule) -> Transition:
    from life_logic.transition.derivation import derived  # a cached one needs no oxidd

    return derived(program, rule)


def _written(transition: Transition) -> str:
    diagrams = transition.edge_effect, transition.fault, *transition.anywhere, *transition.inland
    return json.dumps([transition.states, *([diagram.nodes, diagram.root] for diagram in diagrams)])


def _read(grid: str, text: str) -> Transition:
    states, *written = json.loads(text)
    edge_effect, fault, *planes = (
        Diagram(tuple(Node(Input(tuple(c), asks), *ends) for (c, asks), *ends in nodes), root)
        for nodes, root in written
    )
    half = len(planes) // 2
    return Transition(grid, states, tuple(planes[:half]), tuple(planes[half:]), edge_effect, fault)
