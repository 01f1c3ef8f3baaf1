"""Transitions kept between runs. A damaged, stale or unwritable cache only costs time."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from hashlib import sha256
from pathlib import Path

from life_logic import resources
from life_logic.datalog.rulebook import rulebook
from life_logic.errors import LifeLogicError
from life_logic.files import whole_file
from life_logic.language.program import Program, rule_file
from life_logic.transition.diagram import Diagram, Input, Node
from life_logic.transition.states import rule_for
from life_logic.transition.transition import Transition
from life_logic.world import PLANE, Rule

# Raise it with any change to how a transition is derived.
_VERSION = "3"
_MOST_NODES = 20_000

_uses_disk = ContextVar("uses_disk", default=True)


@contextmanager
def without_disk() -> Iterator[None]:
    """For the studio, where no request may cause a file to be written."""
    token = _uses_disk.set(False)
    try:
        yield
    finally:
        _uses_disk.reset(token)


def transition_of(program: Program, rule: Rule) -> Transition:
    """The program's confirmed transition, keyed by every clause and fact that it depends on."""
    if not (_uses_disk.get() and resources.installed("platformdirs")):
        return _derived(program, rule)
    book = rulebook(PLANE, rule_for(program, rule), program)
    key = _digest(_VERSION, program.text, *map(rule_file, book.files), ascii(book.facts))
    path = _folder() / f"{key}.table"
    with suppress(OSError, ValueError):
        check, text = path.read_text().split("\n")
        if check == _digest(key, text):
            return _read(rule.grid, text)
    transition = _derived(program, rule)
    if sum(len(diagram.nodes) for diagram in transition.anywhere) <= _MOST_NODES:
        text = _written(transition)
        with suppress(OSError, LifeLogicError):
            path.parent.mkdir(parents=True, exist_ok=True)
            with whole_file(path) as file:
                file.write(f"{_digest(key, text)}\n{text}".encode())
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


def _folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("LIFE_LOGIC_CACHE") or user_cache_path("life-logic"))


def _digest(*texts: str) -> str:
    return sha256(ascii(texts).encode()).hexdigest()
