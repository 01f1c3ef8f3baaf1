"""Truth tables kept between runs. A damaged, stale or unwritable cache only costs time."""

import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from life_logic.errors import LifeLogicError
from life_logic.formats.files import whole_file
from life_logic.formats.notation import parse_rule
from life_logic.logic.program import Program, rule_file
from life_logic.logic.table import truth_table
from life_logic.world import Rule

# Raise it with any change to how a table is derived.
_VERSION = "1"


def cached_table(program: Program, rule: Rule) -> Rule:
    """The program's truth table, keyed by every clause and fact that it depends on."""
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
            return parse_rule(text)[0]
    table = truth_table(program, rule)
    with suppress(OSError, LifeLogicError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with whole_file(path) as file:
            file.write(f"{table.map_string()}\n{_digest(key, table.map_string())}\n".encode())
    return table


def _folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("LIFE_LOGIC_CACHE") or user_cache_path("life-logic"))


def _digest(*texts: str) -> str:
    return sha256(ascii(texts).encode()).hexdigest()
