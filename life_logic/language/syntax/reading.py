"""Recognises the syntax of a text by its content, and reads the text with that syntax."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Protocol

from life_logic import limits, resources
from life_logic.errors import Diagnostic, LimitError, TextError
from life_logic.language.claims import Claim
from life_logic.language.clauses import Clause
from life_logic.language.syntax import pydatalog_reader
from life_logic.language.syntax.pydatalog_reader import within_limit
from life_logic.language.terms import (
    MADE_UP,
    PROLOG_PRINTER,
    PYDATALOG_PRINTER,
    STRING,
    Printer,
    Variable,
    functor_of,
)

_QUOTED = r""""{3}[\s\S]*?"{3}|'{3}[\s\S]*?'{3}|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'"""
_TELLTALE = re.compile(
    rf"{_QUOTED}|[#%].*|/\*[\s\S]*?\*/"
    r"|(?P<prolog>:-|(?<=[\w)\]])\.(?=\s|%|\Z))"
    r"|(?P<pydatalog><=|^[ \t]*(?:\+|import\b|from\b.*\bimport\b))",
    re.MULTILINE,
)
_RULE_FILE = re.compile(
    r"(?:\s*+#.*+)*+\s*+"
    r"(?:@(?:RULE|TABLE|TREE)\b|(?:n_states|neighborhood|symmetries) *:(?!-)|num_[a-z]+ *= *[0-9])"
)
_RULE_SECTION = re.compile(r"^@(?:TABLE|TREE)\s*$", re.MULTILINE)
_PROLOGS_OWN = {"between", "member", "memberchk", "dif"}


class Reader(Protocol):
    """What the module that reads one syntax provides."""

    def parse_clauses(self, text: str, source: str) -> tuple[list[Clause], list[Diagnostic]]: ...

    def parse_question(self, text: str) -> list[Clause]: ...

    def parse_claims(self, text: str, source: str) -> tuple[list[Claim], list[Diagnostic]]: ...

    def variables_by_clause(self, text: str, source: str) -> Iterable[list[Variable]]: ...

    def without(self, clauses: Sequence[Clause], text: str, source: str) -> str: ...


@dataclass(frozen=True, eq=False)
class Syntax:
    """A way to write clauses."""

    reader: Callable[[], Reader]
    """It is loaded when it is first needed."""
    printer: Printer


def _prolog_reader() -> Reader:
    from life_logic.language.syntax import prolog_reader  # its grammar takes a tenth of a second

    return prolog_reader


PYDATALOG = Syntax(lambda: pydatalog_reader, PYDATALOG_PRINTER)
PROLOG = Syntax(_prolog_reader, PROLOG_PRINTER)
TABLE = replace(PYDATALOG)
"""Golly's rule files. The clauses that give one its meaning are in pyDatalog's syntax."""


def syntax_of(text: str) -> Syntax:
    """A rule file shows by its first line or a section. Else the first token that tells decides."""
    if _RULE_FILE.match(text) or ("\n@T" in text and _RULE_SECTION.search(text)):
        return TABLE
    first = next((found.lastgroup for found in _TELLTALE.finditer(text) if found.lastgroup), None)
    return PROLOG if first == "prolog" else PYDATALOG


def read_clauses(text: str, source: str) -> tuple[list[Clause], list[Diagnostic]]:
    """The clauses that parse, and a diagnostic for each one that does not."""
    syntax = syntax_of(text)
    if syntax is TABLE:  # which has limits of its own
        return _meaning_of_a_rule_file(text, source)
    clauses, faults = syntax.reader().parse_clauses(within_limit(text, source), source)
    written = sum(1 for clause in clauses if MADE_UP not in clause.head.name)
    if written > limits.CLAUSES:
        raise LimitError(f"{source} has {written:,} clauses; the limit is {limits.CLAUSES:,}.")
    return clauses, faults


def _meaning_of_a_rule_file(text: str, source: str) -> tuple[list[Clause], list[Diagnostic]]:
    """The clauses under rules/tables/. The file's own lines are their facts (tables/facts.py)."""
    from life_logic.language.tables.rule_file import read_rule_file  # few runs need them
    from life_logic.language.tables.tree import RuleTree

    is_a_tree = isinstance(read_rule_file(text, source).body, RuleTree)
    clauses, faults = list[Clause](), list[Diagnostic]()
    for name in "tables/tree.dl" if is_a_tree else "tables/table.dl", "tables/seeing.dl":
        meaning = (resources.RULES / name).read_text(encoding="utf-8")
        found, wrong = pydatalog_reader.parse_clauses(meaning, f"rules/{name}")
        clauses += [replace(clause, may_have_inputs=True) for clause in found]
        faults += wrong
    return clauses, faults


def read_claims(text: str, source: str) -> tuple[list[Claim], list[Diagnostic]]:
    """The claims that parse, and a diagnostic for each one that does not."""
    is_commented = within_limit(text, source).lstrip().startswith("%")
    return (PROLOG if is_commented else syntax_of(text)).reader().parse_claims(text, source)


def read_question(text: str, beside: Sequence[Clause] = ()) -> list[Clause]:
    """Parse a query into its helper clauses, followed by the clause QUESTION.

    A query that is valid in both syntaxes is read in that of the `beside` clauses.
    """
    code = re.sub(_QUOTED, "''", within_limit(text, "query"))
    if re.search(r"[&~]|<=|!=|\bin\b|\b(len|sum|min|max|range)_\(|\w\[", code):
        return pydatalog_reader.parse_question(text)
    called, defined = set(re.findall(r"(\w+)\(", code)), {clause.head.name for clause in beside}
    has_prologs_marks = len(re.findall(r"\b_\b", code)) > 1 or (called - defined) & _PROLOGS_OWN
    is_beside_prolog = any(clause.prolog for clause in beside)
    if '"' in text and all(functor_of(t) != STRING for one in beside for t in one.terms()):
        is_beside_prolog = False  # a Prolog string could not match
    if not (has_prologs_marks or is_beside_prolog):
        with suppress(TextError):
            return pydatalog_reader.parse_question(text)
    try:
        return PROLOG.reader().parse_question(text)
    except TextError:
        if not has_prologs_marks:
            with suppress(TextError):
                return pydatalog_reader.parse_question(text)
        raise
