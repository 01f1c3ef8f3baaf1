"""Prolog, read as Datalog: its sentences as clauses. Their bodies are read in prolog_goals."""

import re
from dataclasses import replace

from life_logic import limits
from life_logic.errors import Fault, Place, TextError
from life_logic.language.check import as_real_prolog
from life_logic.language.clauses import (
    Clause,
    variables,
)
from life_logic.language.modes import question_of
from life_logic.language.prolog_goals import FOLDS, Context, Goals
from life_logic.language.prolog_terms import Node, PrologText, Sentence
from life_logic.language.prolog_values import Values

_SKIPPED_DIRECTIVE = re.compile(
    r":-\s*(dynamic|discontiguous|encoding|module|use_module\(\s*library|table[^(]*$)"
)
_NAME_AT_START = re.compile(r"\w*")
_INTERPRETED = {("between", 3), ("member", 2), ("memberchk", 2), ("aggregate_all", 3), ("not", 1)}
_INTERPRETED |= {("findall", 3), ("forall", 2), ("true", 0), ("fail", 0), ("false", 0), ("is", 2)}
_INTERPRETED |= {("aggregate_all", 4), ("aggregate", 4)}
_INTERPRETED |= {("aggregate", 3), ("setof", 3), ("bagof", 3), ("dif", 2)}
_INTERPRETED |= {(name, 2) for name in (*FOLDS, "sort")}


def parse_clauses(text: str, source: str) -> tuple[list[Clause], list[Fault]]:
    """The clauses that can be read, and a fault for each sentence that cannot."""
    prolog = PrologText(text, source)
    clauses: list[Clause] = []
    faults: list[Fault] = []
    for sentence in prolog.sentences():
        try:
            clauses += _Reader(prolog, sentence).clauses()
        except TextError as error:
            name = _NAME_AT_START.match(prolog.code, sentence.start)
            faults += [replace(fault, subject=name[0] if name else "") for fault in error.faults]
    return clauses, faults


def parse_question(text: str) -> list[Clause]:
    """A query as the clause QUESTION, after any that it needs."""
    prolog = PrologText(re.sub(r"^\s*\?-", lambda found: " " * len(found[0]), text), "query")
    sentences = list(prolog.sentences())
    if len(sentences) != 1:
        place = Place("query", 1, text=text.partition("\n")[0])
        raise TextError(Fault(place, "this is not one query", "Ask, say, is_born(Cell)."))
    return _Reader(prolog, sentences[0]).question()


class _Reader:
    """Reads one sentence."""

    def __init__(self, text: PrologText, sentence: Sentence) -> None:
        self._text, self._sentence, self._values = text, sentence, Values(text)

    def clauses(self) -> list[Clause]:
        text, (start, end, comment) = self._text, self._sentence
        if text.code.startswith((":-", "?-"), start):
            if _SKIPPED_DIRECTIVE.match(text.code[start:end]):
                return []
            cause = "a directive runs a goal, and a rule file only states clauses"
            raise TextError(Fault(text.place(start, end), cause, f"Remove it. {as_real_prolog()}"))
        node = self._term()
        if not text.code.startswith(".", end):
            raise TextError(Fault(text.place(end - 1, end), "there is no full stop", "Add one."))
        head, body = node.arguments if node.is_a(":-", 2) else (node, None)
        reader = Goals(text, self._sentence, head.name)
        if head.kind not in ("atom", "compound") or not head.name.isidentifier():
            reader.refuse_if_not_datalog(head)
            mend = "Write name(...) :- goal, goal. Is a full stop missing, or a comma one too many?"
            raise self._values.refusal(head, "this cannot be the head of a clause", mend)
        if (head.name, len(head.arguments)) in _INTERPRETED:
            cause = f"{head.name}/{len(head.arguments)} is built in"
            raise self._values.refusal(head, cause, "Give your own relation another name.")
        atom = reader.atom(head)
        goals = reader.body([body] if body else [], Context(tuple(variables(atom)), frozenset()))
        quoted = text.quote(start, end + 1)
        last_line = text.place(end, end).line
        return [Clause(atom, goals, None, comment, last_line, quoted), *reader.helpers]

    def question(self) -> list[Clause]:
        node, reader = self._term(), Goals(self._text, self._sentence, "query")
        goals = reader.body([node], Context((), frozenset(), "question"))
        goals = goals or (reader.constant(node, True),)
        return [*reader.helpers, question_of(goals, self._text.quote(node.start, node.end))]

    def _term(self) -> Node:
        try:
            node = self._text.term(self._sentence)
            if _depth_of(node) <= 2 * (limits.NESTING + limits.GOALS_IN_CLAUSE):
                return node
        except RecursionError:
            pass
        place = self._text.place(*self._sentence[:2])
        raise TextError(Fault(place, "this is nested too deeply", "Split it into several clauses."))


def _depth_of(node: Node) -> int:
    return 1 + max(map(_depth_of, node.arguments), default=0)
