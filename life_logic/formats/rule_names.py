"""Tells whether a rule file's name would be read as something else in a pattern's header."""

import re

from life_logic.errors import LifeLogicError
from life_logic.formats.notation import rule_string
from life_logic.progress import listening
from life_logic.world.rule import meaning_of

# Golly runs these from its own code, and never looks for their files.
BUILT_INTO_GOLLY = ("Langtons-Loops", "JvN29", "Nobili32", "Hutton32")

_MARKING = re.compile(r"(?:history|super|investigator)$", re.IGNORECASE)
_COUNTS = r"(?:[0-9][-aceijknqrtwyz]*)*"
# Golly takes its B, S and _ in any order, as in 23B3 or 2a_3.
_LOOSE_RULE_STRING = re.compile(rf"{_COUNTS}(?:[bs_]{_COUNTS}){{1,3}}[hv]?", re.IGNORECASE)


def is_a_rule_string(name: str) -> bool:
    """Whether it is one for life-logic or for Golly, with or without an ending such as History."""
    plain = _MARKING.sub("", name)
    if _LOOSE_RULE_STRING.fullmatch(plain):
        return True
    try:
        with listening(on_notice=lambda notice: None):
            return rule_string(plain) is not None
    except LifeLogicError:
        return False


def marks_a_named_rule(name: str) -> bool:
    """Whether it is a known name with an ending such as History, as HighLifeHistory is."""
    plain = _MARKING.sub("", name)
    return plain != name and meaning_of(plain) is not None
