"""Answers questions about some relations, by asking pyDatalog."""

from collections.abc import Iterable, Mapping
from typing import cast

from life_logic import limits
from life_logic.datalog.database import Database, Row
from life_logic.datalog.translate import Translator, stored_name
from life_logic.errors import LimitError
from life_logic.language.check import Relations
from life_logic.language.clauses import Atom, Clause, Goal, Value, Variable, variables
from life_logic.language.flatten import flat_goals
from life_logic.progress import heartbeat

Bindings = Mapping[str, Value]


class Solver:
    def __init__(self, relations: Relations, facts: Mapping[str, Iterable[Row]]) -> None:
        self._translator = Translator(relations)
        self._database = Database()
        self._facts: dict[str, frozenset[Row]] = {}
        self._questions: dict[object, str] = {}
        self.cells_in_play = 0
        """How large the world is. The work allowed for one question grows with it."""
        for name, signature in relations.signatures.items():
            if self._translator.is_stored(name):
                self._database.declare(stored_name(name), len(signature))
                written = [cast(Row, fact.head.arguments) for fact in relations.flat.get(name, ())]
                self.set_facts(name, facts.get(name, written))

    def set_facts(self, name: str, rows: Iterable[Row]) -> None:
        """Replace a relation's facts. Only the difference is handed over."""
        new, old = frozenset(rows), self._facts.get(name, frozenset())
        self._database.change(stored_name(name), add=new - old, remove=old - new)
        self._facts[name] = new

    def solve(self, goals: tuple[Goal, ...], given: Bindings | None = None) -> list[Bindings]:
        """Every way to bind the goals' other variables so that they all hold."""
        given = given or {}
        known = tuple(v for v in variables(*goals) if v.name in given)
        unknown = tuple(v for v in variables(*goals) if v.name not in given)
        name = self._question(goals, known, unknown)
        values = tuple(given[variable.name] for variable in known)
        rows = self._database.ask(name, values, len(unknown), self._check)
        return [{v.name: value for v, value in zip(unknown, row, strict=True)} for row in rows]

    def _question(
        self, goals: tuple[Goal, ...], known: tuple[Variable, ...], unknown: tuple[Variable, ...]
    ) -> str:
        if (goals, known) not in self._questions:
            name = f"life_question_{len(self._questions)}"
            clause = Clause(Atom(name, known + unknown), flat_goals(goals))
            mode = (True,) * len(known) + (False,) * len(unknown)
            self._database.load(self._translator.clauses_for(clause, mode))
            self._questions[goals, known] = name
        return self._questions[goals, known]

    def _check(self, steps: int) -> None:
        heartbeat()
        allowed = limits.STEPS_BASE + limits.STEPS_PER_CELL * self.cells_in_play
        if steps > min(allowed, limits.STEPS_MOST):
            raise LimitError(
                f"pyDatalog was stopped after {steps:,} steps on one question. Look for goals that "
                "share no variable, such as cell(A) & cell(B), or use a smaller board."
            )
