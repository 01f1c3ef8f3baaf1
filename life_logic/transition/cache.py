"""Truth tables kept between runs. A damaged, stale or unwritable cache only costs time."""

import os
from contextlib import suppress
from contextvars import ContextVar
from hashlib import sha256
from pathlib import Path

from life_logic import resources
from life_logic.errors import LifeLogicError
from life_logic.files import whole_file
from life_logic.formats.notation import parse_rule
from life_logic.language.program import Program, rule_file
from life_logic.transition.table import derived
from life_logic.transition.transition import Transition
from life_logic.world import Rule

# Raise it with any change to how a table is derived.
_VERSION = "1"


uses_disk = ContextVar("uses_disk", default=True)
"""The studio turns it off: no request may cause a file to be written."""


def transition_of(program: Program, rule: Rule) -> Transition:
    """The program's truth table, keyed by every clause and fact that it depends on."""
    if not (uses_disk.get() and resources.installed("platformdirs")):
        return derived(program, rule)
    texts = (
        _VERSION,
        program.text,
        rule_file("counting.dl"),
        rule_file(f"grids/{rule.grid}.dl"),
        rule.map_string(),
    )
    key = _digest(*texts)
    path = _folder() / f"{key}.table"
    with suppress(OSError, ValueError, LifeLogicError):
        text, check = path.read_text().split()
        if check == _digest(key, text):
            return Transition.named(parse_rule(text)[0])
    transition = derived(program, rule)
    table = transition.as_rule()
    with suppress(OSError, LifeLogicError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with whole_file(path) as file:
            file.write(f"{table.map_string()}\n{_digest(key, table.map_string())}\n".encode())
    return transition


def _folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("LIFE_LOGIC_CACHE") or user_cache_path("life-logic"))


def _digest(*texts: str) -> str:
    return sha256(ascii(texts).encode()).hexdigest()
