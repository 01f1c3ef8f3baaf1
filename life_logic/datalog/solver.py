"""Answers queries through pyDatalog, and supplies the numeric primitives that it lacks."""

import weakref
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from itertools import product, takewhile
from typing import TYPE_CHECKING, Any, cast

from life_logic import limits
from life_logic.datalog.database import Answers, Database
from life_logic.datalog.linking import Facts
from life_logic.datalog.meter import Meter
from life_logic.datalog.order import Mode
from life_logic.datalog.table import Pattern, Row
from life_logic.datalog.translate import Translation, primitive_name, translator_for
from life_logic.errors import LimitError
from life_logic.language.check.relations import Relations
from life_logic.language.clauses import Atom, Clause, Goal, variables
from life_logic.language.flatten import flat_goals
from life_logic.language.terms import FUNCTIONS, Value, Variable, numbers_between
from life_logic.progress import heartbeat

if TYPE_CHECKING:
    from life_logic.datalog.fixpoint import Fixpoint

Bindings = Mapping[str, Value]


class Solver:
    def __init__(self, relations: Relations, facts: Facts, meter: Meter | None = None) -> None:
        self.translations: list[Translation] = []
        """All that pyDatalog has been given."""
        self._meter = meter
        self.cells_in_play = 0
        """The number of cells in the world. The step limit for one query grows with it."""
        self.fixpoints: list[Fixpoint] = []
        """One for each recursive stratum."""
        self._recursive = set(relations.stratum_of)
        if relations.strata:
            from life_logic.datalog.fixpoint import without_recursion

            # The database's finaliser keeps its callbacks alive, so they must not own the solver.
            solver = weakref.proxy(self)
            relations, self.fixpoints = without_recursion(
                relations, facts, lambda question, known: solver.rows(question, known)
            )
        self._relations = relations
        self._translator = translator_for(relations, facts)
        self._database = Database(meter)
        self._facts: dict[str, frozenset[Row]] = {}
        self._supplied: set[str] = set()
        self._shared: dict[str, set[str]] = {}
        """The relations whose answers are shared, each with the relations that it depends on."""
        self._copies_loaded: set[tuple[str, Mode]] = set()
        self._questions: dict[tuple[Clause, int], Clause] = {}
        for name, rows_like in PRIMITIVES.items():
            self._database.supply(primitive_name(name), 3, rows_like)
        for name, signature in relations.signatures.items():
            if self._translator.is_stored(name):
                self._database.declare(self._translator.stored_name(name), len(signature))
                written = [cast(Row, fact.head.arguments) for fact in relations.flat.get(name, ())]
                self.set_facts(name, facts.get(name, written))
        for fixpoint in self.fixpoints:
            for name, rows_like in fixpoint.suppliers():
                self.supply(name, rows_like)

    def set_facts(self, name: str, rows: Iterable[Row]) -> None:
        """Replace a relation's facts. Only the difference is sent to pyDatalog."""
        in_order = list(rows)
        new, old = frozenset(in_order), self._facts.get(name, frozenset())
        if new != old:
            added = [row for row in in_order if row not in old]
            self._database.change(self._translator.stored_name(name), added, old - new)
            self._facts[name] = new
            self._stop_sharing(name)
            for fixpoint in self.fixpoints:
                fixpoint.forget()

    def supply(self, name: str, rows_like: Callable[[Pattern], Iterable[Row]]) -> None:
        """Define a relation by a function that returns the rows matching a pattern."""
        stored_name = self._translator.stored_name(name)
        self._database.supply(stored_name, len(self._relations.signatures[name]), rows_like)
        self._supplied.add(name)
        self._database.free_copies.clear()
        self._stop_sharing(name)

    def share(self, names: Collection[str]) -> None:
        """Share these relations' answers among all solvers with the same underlying clauses and
        facts, so that each answer is derived once. Sharing stops if those facts change.

        A metered solver shares only with its own later queries, so that its steps always repeat.
        """
        below = sorted(self._relations.used_by(names))
        shared = _answers_under(
            tuple(clause for name in below for clause in self._relations.flat.get(name, ())),
            tuple((name, self._facts.get(name, frozenset())) for name in below),
        )
        self._table(names, defaultdict(dict) if self._meter else shared)

    def keep(self, names: Collection[str]) -> None:
        """Keep these relations' answers for this solver's later queries, until facts change."""
        self._table(names, defaultdict(dict))

    def _table(self, names: Collection[str], answers: Mapping[str, Answers]) -> None:
        below = self._relations.used_by(names)
        assert self._supplied.isdisjoint(below), "a function's facts can change unseen"
        for name in names:
            for copy in self._copies_of(name):
                self._database.tabled[copy] = answers[name]
            self._shared[name] = set(below)

    def solve(self, goals: tuple[Goal, ...], given: Bindings | None = None) -> list[Bindings]:
        """Every way to bind the goals' other variables so that they all hold."""
        given = given or {}
        question, known, unknown = _question_of(goals, frozenset(given))
        rows = self.rows(question, tuple(given[name] for name in known))
        return [dict(zip(unknown, row, strict=True)) for row in rows]

    def rows(self, question: Clause, known: Row) -> list[Row]:
        """Query a flat clause with its first head arguments bound. Returns rows of the others."""
        unknown = len(question.head.arguments) - len(known)
        loaded = self._loaded(question, len(known))
        # A clause of a recursion is always run itself, so that a profile counts it.
        is_recursive = question.head.name in self._recursive
        name = loaded.head.name if is_recursive else _relation_answering(loaded)
        while True:
            if self._meter:
                self._meter.start(loaded)
            rows = self._database.ask(name, known, unknown, self._check)
            # Recursive strata are derived on demand, and then the query is run again.
            below = takewhile(lambda fixpoint: not fixpoint.is_busy, self.fixpoints)
            behind = [fixpoint for fixpoint in below if fixpoint.is_behind]
            if not behind:
                return rows
            behind[0].catch_up(self.cells_in_play)

    def _loaded(self, question: Clause, known: int) -> Clause:
        """Load a query's clauses if they are new, and return the query as pyDatalog has it."""
        if (question, known) not in self._questions:
            head = replace(question.head, name=f"life_question_{len(self._questions)}")
            mode = tuple(position < known for position in range(len(head.arguments)))
            plain = replace(question, head=head, aggregate=None)
            translation = self._translator.question(plain, mode)
            self._load(translation)
            self._questions[question, known] = translation.clauses[0]
        return self._questions[question, known]

    def _load(self, translation: Translation) -> None:
        """Give pyDatalog a clause, after the copies that it calls."""
        for name, mode in translation.calls:
            if (name, mode) not in self._copies_loaded:
                self._copies_loaded.add((name, mode))
                self._note_free_copy(name, mode)
                for one in self._translator.copy(name, mode):
                    self._load(one)
        self._database.load(translation.clauses)
        self.translations.append(translation)

    def _note_free_copy(self, name: str, mode: Mode) -> None:
        """Let all of a relation's answers, once found, serve its calls in this mode.

        Not if it depends on a Python function, which may omit rows when nothing is bound.
        """
        if not self._supplied or self._supplied.isdisjoint(self._relations.used_by([name])):
            free_copy = self._translator.copy_name(name, (False,) * len(mode))
            self._database.free_copies[self._translator.copy_name(name, mode)] = free_copy

    def _stop_sharing(self, changed: str) -> None:
        for name in [name for name, below in self._shared.items() if changed in below]:
            del self._shared[name]
            for copy in self._copies_of(name):
                del self._database.tabled[copy]

    def _copies_of(self, name: str) -> list[str]:
        modes = product((False, True), repeat=len(self._relations.signatures[name]))
        return [self._translator.copy_name(name, mode) for mode in modes]

    def _check(self, steps: int) -> None:
        heartbeat()
        allowed = limits.STEPS_BASE + limits.STEPS_PER_CELL * self.cells_in_play
        if steps > min(allowed, limits.STEPS_MOST):
            raise LimitError(
                f"pyDatalog was stopped after {steps:,} steps on one question. Look for goals that "
                "share no variable, such as cell(A) & cell(B), or use a smaller board."
            )


@lru_cache(maxsize=256)
def _question_of(
    goals: tuple[Goal, ...], given: frozenset[str]
) -> tuple[Clause, list[str], list[str]]:
    """The goals as a flat clause, with the names of the known and the unknown head arguments."""
    known = [one for one in variables(*goals) if one.name in given]
    unknown = [one for one in variables(*goals) if one.name not in given]
    question = Clause(Atom("", (*known, *unknown)), flat_goals(goals))
    return question, [one.name for one in known], [one.name for one in unknown]


def _relation_answering(question: Clause) -> str:
    """The question's own name, or that of the one call whose answers it would only pass on."""
    match question.body:
        case [Atom(name, arguments, negated=False)] if arguments == question.head.arguments:
            if all(isinstance(argument, Variable) for argument in arguments):
                return name
    return question.head.name


@lru_cache(maxsize=32)
def _answers_under(
    clauses: tuple[Clause, ...], facts: tuple[tuple[str, frozenset[Row]], ...]
) -> Mapping[str, Answers]:
    """The shared answer tables, by relation: one object for equal clauses and facts."""
    return defaultdict(dict)


# Numeric primitives that pyDatalog lacks, or is slow at.


def _between(pattern: Any) -> Iterable[Row]:
    low, high, number = pattern
    if number is None:
        return ((low, high, each) for each in numbers_between(low, high))
    return [pattern] if low <= number <= high else []


def _applied(function: Callable[[int, int], int], pattern: Any) -> Iterable[Row]:
    return [(*pattern[:2], function(*pattern[:2]))]


PRIMITIVES: dict[str, Callable[[Any], Iterable[Row]]] = {
    "between": _between,
    **{name: partial(_applied, function) for name, function in FUNCTIONS.items()},
}
"""The relations that Python supplies, each of arity 3."""
