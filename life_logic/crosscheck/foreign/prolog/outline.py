"""What a Prolog program's clauses say of its predicates: who calls whom, and with what."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from life_logic.crosscheck.foreign.terms import (
    Compound,
    Key,
    Term,
    Variable,
    atom_text,
    subterms,
    variables_of,
)
from life_logic.language.check.strata import reachable

DIRECTIVE: Key = (":-", 0)
ARITHMETIC = {"is", "<", ">", "=<", ">=", "=:=", "=\\=", "between", "succ", "plus", "numlist"}
ARITHMETIC |= {"#=", "#<", "#>", "#=<", "#>=", "#\\="}
UPDATES = {"assert", "asserta", "assertz", "retract", "retractall", "abolish"}

_PRINTING = re.compile(r"write.*|print.*|format|put.*|ansi_format|send|new|get|free")
_CONTROL = {",", ";", "|", "->", "*->", "\\+", "not", "once", "ignore", "forall", "foreach", "time"}
_CONTROL |= {"initialization", "assertion"}
_GOAL_ARGUMENT = {"catch": 0, "^": 1, ":": 1}
_GOAL_ARGUMENT |= dict.fromkeys(("findall", "bagof", "setof", "aggregate_all", "aggregate"), 1)


class Clause(NamedTuple):
    head: Compound
    goals: tuple[Compound, ...]
    """In order, with those inside control structures."""

    def is_first_seen(self, term: Term, position: int) -> bool:
        """Whether the term is a variable that no goal before this position has."""
        earlier = self.goals[:position]
        return isinstance(term, Variable) and term not in variables_of(earlier)


class Site(NamedTuple):
    """A place where a predicate is called."""

    clause: Clause
    position: int

    @property
    def arguments(self) -> tuple[Term, ...]:
        return self.clause.goals[self.position].arguments


class Outline:
    def __init__(self, terms: Sequence[tuple[str, Term]], main_module: str) -> None:
        self.clauses: dict[Key, list[Clause]] = {}
        self.seen_calls: dict[Key, Compound] = {}
        """How each predicate was first called when the program ran by itself."""
        self._reached: dict[Key, set[Key]] = {}
        self._other_modules: dict[Key, str] = {}
        for module, term in terms:
            if clause := _clause_of(term):
                self.clauses.setdefault(clause.head.key, []).append(clause)
                if module not in (main_module, "user"):
                    self._other_modules[clause.head.key] = module

    def callable_name(self, key: Key) -> str:
        module = self._other_modules.get(key)
        return f"{atom_text(module)}:{atom_text(key[0])}" if module else atom_text(key[0])

    @cached_property
    def all_clauses(self) -> list[Clause]:
        return [clause for clauses in self.clauses.values() for clause in clauses]

    @cached_property
    def all_goals(self) -> list[Compound]:
        """The goals of every clause's body."""
        return [goal for clause in self.all_clauses for goal in clause.goals]

    @cached_property
    def with_rules(self) -> list[Key]:
        """The predicates that have more than facts, each before those that it calls."""
        keys = [key for key, clauses in self.clauses.items() if any(one.goals for one in clauses)]
        keys = [key for key in keys if key != DIRECTIVE and key[0] != "test"]
        return sorted(keys, key=lambda key: -len(self.reached_from(key) | {key}))

    @cached_property
    def entries(self) -> list[Key]:
        """The predicates with no arguments that no other calls: main, demo and the like."""
        called = {key for caller in self.with_rules for key in self._callees[caller] - {caller}}
        return [key for key in self.with_rules if key[1] == 0 and key not in called]

    @cached_property
    def sites(self) -> dict[Key, list[Site]]:
        """Where each predicate is called, but for its own recursion."""
        sites = defaultdict(list)
        for clause in self.all_clauses:
            for position, goal in enumerate(clause.goals):
                if goal.key != clause.head.key:
                    sites[goal.key].append(Site(clause, position))
        return sites

    @cached_property
    def _callees(self) -> dict[Key, set[Key]]:
        """A closure, as in maplist(step(Board), ...), calls a predicate with more arguments."""
        by_name = defaultdict(list)
        for key in self.clauses:
            by_name[key[0]].append(key)
        callees: dict[Key, set[Key]] = defaultdict(set)
        for clause in self.all_clauses:
            for goal in clause.goals:
                callees[clause.head.key].add(goal.key)
                inner = (as_goal(term) for term in subterms(goal.arguments))
                for name, arity in {term.key for term in inner if term}:
                    callees[clause.head.key] |= {key for key in by_name[name] if key[1] >= arity}
        return callees

    def reached_from(self, start: Key) -> set[Key]:
        """All that a predicate calls, directly or not, built-in predicates included."""
        if start not in self._reached:
            callees = self._callees
            self._reached[start] = reachable(callees[start], callees.__getitem__)
        return self._reached[start]

    def depends_on(self, outer: Key, inner: Key) -> bool:
        return inner in self.reached_from(outer)

    def changes_facts(self, key: Key) -> bool:
        return any(name in UPDATES for name, _ in self.reached_from(key))

    def clauses_below(self, start: Key) -> list[Clause]:
        """A predicate's clauses, and those of all that it calls."""
        keys = {start, *self.reached_from(start)}
        return [clause for clause in self.all_clauses if clause.head.key in keys]

    @cached_property
    def numeric(self) -> set[tuple[Key, int]]:
        """The arguments that are seen to hold numbers, as (predicate, position)."""
        found: set[tuple[Key, int]] = set()
        while True:
            more = {place for clause in self.all_clauses for place in _numeric_in(clause, found)}
            if more <= found:
                return found
            found |= more

    def names_of(self, key: Key, position: int) -> list[str]:
        """What the heads call an argument."""
        arguments = (clause.head.arguments[position] for clause in self.clauses[key])
        return [argument.name for argument in arguments if isinstance(argument, Variable)]


def is_a_message(goal: Compound) -> bool:
    return _PRINTING.fullmatch(goal.name) is not None


def is_a_list_cell(term: Term) -> bool:
    """Whether it is such as [Head|Tail]. A whole list is a tuple."""
    return isinstance(term, Compound) and term.name == "[|]"


def as_goal(term: Term) -> Compound | None:
    if isinstance(term, str):
        return Compound(term)
    return term if isinstance(term, Compound) else None


def _clause_of(term: Term) -> Clause | None:
    match term:
        case Compound(":-" | "?-", (body,)):
            return Clause(Compound(DIRECTIVE[0]), tuple(_goals_in(body)))
        case Compound("=>", (Compound(",", (head, guard)), body)):
            return _clause_of(Compound(":-", (head, Compound(",", (guard, body)))))
        case Compound(":-" | "=>", (head, body)):
            return Clause(goal, tuple(_goals_in(body))) if (goal := as_goal(head)) else None
    return Clause(fact, ()) if (fact := as_goal(term)) else None


def _goals_in(body: Term) -> Iterator[Compound]:
    goal = as_goal(body)
    if goal is None or goal.name == "true":
        return
    inner = _GOAL_ARGUMENT.get(goal.name)
    if goal.name in _CONTROL:
        for argument in goal.arguments:
            yield from _goals_in(argument)
    elif inner is not None and len(goal.arguments) > 1:
        yield from _goals_in(goal.arguments[inner])
        yield Compound(goal.name, (*goal.arguments[:inner], "true", *goal.arguments[inner + 1 :]))
    else:
        yield goal


def numbers_in(clause: Clause, known: set[tuple[Key, int]]) -> set[Term]:
    """The terms that the clause takes for numbers, given the arguments that are known to be."""
    numbers: set[Term] = set()
    for goal in clause.goals:
        if goal.name in ARITHMETIC and goal.name != "numlist":
            numbers |= variables_of(goal)
        numbers |= {one for place, one in enumerate(goal.arguments) if (goal.key, place) in known}
    return numbers


def _numeric_in(clause: Clause, known: set[tuple[Key, int]]) -> Iterator[tuple[Key, int]]:
    numbers = numbers_in(clause, known)
    for position, argument in enumerate(clause.head.arguments):
        if isinstance(argument, int) or (isinstance(argument, Variable) and argument in numbers):
            yield clause.head.key, position
