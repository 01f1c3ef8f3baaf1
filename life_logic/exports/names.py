"""Names that any logic language can read: ASCII, distinct, and as near the author's as can be."""

import re
from collections.abc import Iterable, Mapping, Set

from life_logic.language.clauses import Clause, variables
from life_logic.language.flatten import FreshVariables
from life_logic.language.terms import MADE_UP, Variable

Names = Mapping[Variable, str]
"""What each variable of a clause is called."""


def plain_names(
    names: Iterable[str], taken: Iterable[str] = (), giving_way: Set[str] = frozenset()
) -> dict[str, str]:
    """A name for each relation. One that is plain already stays, unless it is taken.

    The relations in `giving_way` choose last.
    """

    def turn(name: str) -> tuple[bool, bool]:
        return name in giving_way, not re.fullmatch(r"[a-z]\w*", name, re.ASCII)

    used, plain = set(taken), {}
    for name in sorted(names, key=turn):
        unqualified = re.sub(r"/[0-9]+'?", "", name.partition(MADE_UP)[0])
        stem = re.sub(r"\W", "_", unqualified, flags=re.ASCII)
        stem = stem if re.match(r"[a-z]", stem) else f"p{stem}"
        plain[name], number = stem, 1
        while plain[name] in used:
            number += 1
            plain[name] = f"{stem}_{number}"
        used.add(plain[name])
    return plain


def variable_names(clause: Clause, fresh: FreshVariables) -> Names:
    return {
        v: v.name if re.fullmatch(r"[A-Z]\w*", v.name, re.ASCII) else fresh().name
        for v in variables(clause.head, *clause.body)
    }


def comment(text: str) -> str:
    return "\n".join(f"% {line}".rstrip() for line in text.splitlines())
