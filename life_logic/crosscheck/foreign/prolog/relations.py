"""Candidates whose world is a relation: changing facts, two relations, or one with time."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property
from itertools import product

from life_logic.crosscheck.foreign.experiments import Candidate
from life_logic.crosscheck.foreign.interface import WORLDS, Interface
from life_logic.crosscheck.foreign.prolog.calls import Argument, Calls, argument_lists, joined
from life_logic.crosscheck.foreign.prolog.evidence import Evidence, sample_in
from life_logic.crosscheck.foreign.prolog.outline import (
    UPDATES,
    Clause,
    Outline,
    is_a_list_cell,
    is_a_message,
)
from life_logic.crosscheck.foreign.terms import (
    Compound,
    Key,
    Term,
    atom_text,
    holes_in,
    may_have_time,
    subterms,
    templates_for,
    text_of,
    variables_of,
)
from life_logic.language.template import Template
from life_logic.language.vocabulary import vocabulary
from life_logic.world import Cell

_MOST_ARGUMENTS = 3
_CELLS_OF_OURS = ("alive", "cell")
"""A program that lacks another of our relations, such as neighbour_count, was written for us."""


class Relations:
    def __init__(
        self, outline: Outline, evidence: Evidence, calls: Calls, missing: set[Key]
    ) -> None:
        """`missing` has the predicates that the program calls and does not define."""
        self.outline, self.evidence, self.calls, self._missing = outline, evidence, calls, missing
        self._works_on = cache(self._uncached_works_on)

    def candidates(self) -> Iterator[Candidate]:
        """Those that change facts first, since they are built on the others."""
        for key in self.holders:
            for alive in self.templates(key) if key in self.changed else ():
                yield from self._changed_by_a_goal(key, alive)
        yield from self._whole_in_a_fact()
        for key in self.outline.with_rules:
            if key in self.outline.reached_from(key):
                yield from self._with_time(key)
        for key in self.holders:
            for alive in (template for template in self.templates(key) if not template.has("T")):
                yield from self._followed_by_a_relation(key, alive)

    @cached_property
    def changed(self) -> list[Key]:
        """The predicates that are declared dynamic, or that a clause asserts or retracts."""
        found: dict[Key, None] = {}
        for goal in self.outline.all_goals:
            match goal:
                case Compound("dynamic" | "thread_local" | "abolish", _):
                    for term in subterms(goal):
                        match term:
                            case Compound("/", (str(name), int(arity))):
                                found[name, arity] = None
                case Compound(name, (Compound() as fact,)) if name in UPDATES and fact.name != ":-":
                    found[fact.key] = None
        return list(found)

    @cached_property
    def holders(self) -> list[Key]:
        """The relations that may hold a start: changing, missing, or a table of numbers."""
        tables = [
            key
            for key, clauses in self.outline.clauses.items()
            if len(clauses) > 1
            and not any(clause.goals for clause in clauses)
            and self.sample_of(key)
        ]
        listed = [key for key in self.outline.with_rules if self._lists_a_sample(key)]
        missing = [key for key in sorted(self._missing) if not is_a_message(Compound(key[0]))]
        missing = [
            key for key in missing if key[0] in _CELLS_OF_OURS or key[0] not in vocabulary(2)
        ]
        return list(dict.fromkeys([*self.changed, *tables, *listed, *missing]))

    def has_a_start_beside(self, alive: Template) -> bool:
        """Whether another changing relation has a sample too, as dead/2 may beside alive/2."""
        return any(key[0] != alive.name and self.sample_of(key) for key in self.changed)

    def _lists_a_sample(self, key: Key) -> bool:
        """Whether it is such as lit(X, Y) :- member(X-Y, [1-2, 2-2, 3-2])."""
        goals = [goal for clause in self.outline.clauses[key] for goal in clause.goals]
        lists = [goal.arguments[1] for goal in goals if goal.key == ("member", 2)]
        return len(lists) == len(goals) and all(
            sample_in(one) and _are_places(one) for one in lists
        )

    def sample_of(self, key: Key) -> list[Cell]:
        """The numbers in a relation's facts, if they could be cells and not offsets."""
        facts = [clause.head for clause in self.outline.clauses.get(key, ()) if not clause.goals]
        rows = [tuple(part for part in subterms(fact) if isinstance(part, int)) for fact in facts]
        are_cells = all(len(row) >= 2 for row in rows) and _are_places(tuple(facts))
        return rows if are_cells else []

    def templates(self, key: Key) -> list[Template]:
        goals = [
            goal for clause in self.outline.all_clauses for goal in (clause.head, *clause.goals)
        ]
        uses = [
            t for goal in goals for t in subterms(goal) if isinstance(t, Compound) and t.key == key
        ]
        relations = {*self.outline.clauses, *self.changed, *self._missing, key}
        shapes = [shape for shape in self.evidence.cell_shapes if holes_in(shape) == 2]
        pairs = [one for one in shapes if not (isinstance(one, Compound) and one.key in relations)]
        is_numeric = all((key, place) in self.outline.numeric for place in range(key[1]))
        found = templates_for(uses, [] if is_numeric else pairs[:2])
        # Nothing shows that a relation with no clauses has symbols.
        return [one for one in found if not (one.has("S") and key in self._missing)]

    def _changed_by_a_goal(self, key: Key, alive: Template) -> Iterator[Candidate]:
        """The goal may leave the next world in the same relation, or in another like it."""
        arguments = alive.text.removeprefix(alive.name)
        others = [other for other in self.changed if other[1] == key[1] and other != key]
        for call in self._calls_that_change(key, alive.has("T")):
            is_in_place = key in self._updated_by(call.key)
            filled = [
                name
                for name, _ in others
                if not is_in_place and self._works_on(call.key, (name, key[1]))
            ]
            for after in None, *(Template(atom_text(name) + arguments) for name in filled):
                interface = replace(call.interface, alive=alive, next=after)
                for variant in interface.variants(self.evidence.symbols):
                    yield replace(call, interface=variant)

    def _whole_in_a_fact(self) -> Iterator[Candidate]:
        """One fact, such as board(Grid), that a goal replaces."""
        for key in (key for key in self.changed if key[1] == 1):
            name = atom_text(key[0])
            for call, form in product(self._calls_that_change(key, False), self.evidence.forms[:2]):
                before = f"retractall({name}(_)), assertz({name}({form.variable}))"
                goal = f"{before}, {call.interface.goal}, {name}({WORLDS[form.variable]})"
                yield replace(call, interface=Interface(goal, form.cell_term, form.symbols))

    def _calls_that_change(self, key: Key, has_time: bool) -> Iterator[Candidate]:
        """Candidates that have only their goal so far."""
        for caller in self.outline.with_rules:
            if not (self._works_on(caller, key) and caller[1] <= _MOST_ARGUMENTS):
                continue
            turns = [_turn_of(site.clause) for site in self.outline.sites.get(caller, [])]
            phases = [
                [goal.key for goal in turn if self._works_on(goal.key, key)] for turn in turns
            ]
            is_a_menu = len(self.outline.clauses[caller]) > 2
            is_repeated = [caller] in phases and not is_a_menu
            is_whole = is_repeated or not any(caller in some for some in phases)
            for goal, guesses in self._goals_for(caller, key, has_time):
                whole = ", ".join(filter(None, [self.calls.set_up(caller), goal]))
                yield Candidate(Interface(whole), caller, guesses, is_whole, is_repeated)

    def _goals_for(self, caller: Key, key: Key, has_time: bool) -> Iterator[tuple[str, int]]:
        """Each way to call a predicate for one step, with its number of guesses."""
        for clause in self.outline.clauses[caller]:
            phases = [goal for goal in _turn_of(clause) if self._works_on(goal.key, key)]
            are_different = len({goal.key for goal in phases}) == len(phases) > 1
            if are_different and not variables_of(tuple(phases)):
                yield ", ".join(map(text_of, phases)), 0
        times = [Argument("T", 1), Argument("Later", 1)] if has_time else []
        slots = [
            [
                *times,
                *(one for one in self.calls.arguments_for(caller, place) if not one.is_of_a_world),
            ]
            for place in range(caller[1])
        ]
        for texts, guesses in argument_lists(slots):
            goal = joined(self.outline.callable_name(caller), texts)
            if caller in self.outline.reached_from(caller):
                goal = f"next_turn({goal}, _)"
            yield f"Later is T+1, {goal}" if "Later" in texts else goal, guesses

    def _updated_by(self, caller: Key) -> set[Key]:
        """The relations that a predicate is seen to assert or retract."""
        goals = (goal for clause in self.outline.clauses_below(caller) for goal in clause.goals)
        facts = (goal.arguments[0] for goal in goals if goal.name in UPDATES and goal.arguments)
        return {fact.key for fact in facts if isinstance(fact, Compound)}

    def _uncached_works_on(self, caller: Key, key: Key) -> bool:
        """Whether a predicate changes facts, and has to do with this relation."""
        if not self.outline.changes_facts(caller):
            return False
        clauses = self.outline.clauses_below(caller)
        terms = (term for clause in clauses for term in subterms(clause.goals))
        return any(
            term == key[0] or (isinstance(term, Compound) and term.key == key) for term in terms
        )

    def _with_time(self, key: Key) -> Iterator[Candidate]:
        heads = [clause.head for clause in self.outline.clauses[key]]
        for alive in () if self._takes_a_list(key) else self.templates(key):
            if not (alive.has("T") and may_have_time(alive, heads)):
                continue
            for interface in Interface(alive=alive).variants(self.evidence.symbols):
                yield Candidate(interface, key, is_repeated=bool(self.sample_of(key)))

    def _followed_by_a_relation(self, key: Key, alive: Template) -> Iterator[Candidate]:
        for caller in self.outline.with_rules:
            reached = self.outline.reached_from(caller)
            if (
                key not in reached
                or self.outline.changes_facts(caller)
                or self._takes_a_list(caller)
            ):
                continue
            users = [site.clause.head.key for site in self.outline.sites.get(caller, [])]
            is_whole = not any(self._is_about_a_cell(user) for user in users)
            for after in self.templates(caller):
                heads = [clause.head for clause in self.outline.clauses[caller]]
                if after.has("T") == (caller in reached) and may_have_time(after, heads):
                    both = Interface(alive=alive, next=after)
                    for interface in both.variants(self.evidence.symbols):
                        yield Candidate(interface, caller, is_whole=is_whole)

    def _takes_a_list(self, key: Key) -> bool:
        parts = subterms(tuple(clause.head for clause in self.outline.clauses[key]))
        return any(part == () or is_a_list_cell(part) for part in parts)

    def _is_about_a_cell(self, key: Key) -> bool:
        """Whether it is a relation over cells that neither prints nor changes anything."""
        names = {name for name, _ in self.outline.reached_from(key)}
        has_effects = bool(names & {*UPDATES, "write", "format", "put_char", "print", "nl"})
        return not has_effects and key[1] > 0 and bool(self.templates(key))


def _turn_of(clause: Clause) -> tuple[Compound, ...]:
    """The goals that a loop repeats: before it calls itself, or after repeat or between."""
    keys = [goal.key for goal in clause.goals]
    if clause.head.key in keys:
        return clause.goals[: keys.index(clause.head.key)]
    for place, goal in enumerate(clause.goals):
        rest = clause.goals[place + 1 :]
        working = tuple(one for one in rest if not is_a_message(one))
        only_counts = goal.key == ("between", 3) and goal.arguments[2] not in variables_of(working)
        if goal.key == ("repeat", 0) or only_counts:
            return rest
    return ()


def _are_places(term: Term) -> bool:
    """Whether its numbers are more than -1, 0 and 1, which would be offsets or symbols."""
    return any(isinstance(part, int) and part > 1 for part in subterms(term))
