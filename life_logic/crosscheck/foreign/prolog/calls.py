"""Candidates whose world is an argument: step(Grid, NextGrid), or a loop that passes one on.

Further arguments get the values that the program itself gives them. Failing that they are guessed:
a size, a counter's start, an empty list.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import permutations, product
from typing import NamedTuple

from life_logic.crosscheck.foreign.experiments import Candidate
from life_logic.crosscheck.foreign.interface import WORLDS, Interface
from life_logic.crosscheck.foreign.prolog.evidence import Evidence, Form, sample_in
from life_logic.crosscheck.foreign.prolog.outline import (
    Clause,
    Outline,
    Site,
    as_goal,
    is_a_list_cell,
)
from life_logic.crosscheck.foreign.terms import (
    Compound,
    Key,
    Term,
    Variable,
    atom_text,
    is_constant,
    parts_of,
    subterms,
    text_of,
    variables_of,
)
from life_logic.language.template import with_values

_MOST_ARGUMENTS, _MOST_VALUES, _MOST_GUESSES, _MOST_WRAPPERS = 9, 3, 4, 2
_MOST_CALLERS = 4  # how far up a value is traced
_NAMES_OF_THE_LISTS = {"Birth": r"b|.*(birth|born|naroz).*", "Survival": r"s|.*(surviv|zivot).*"}
_A_WIDTH = re.compile(r"w|(\w*_|n|num|max)?(width|cols|columns|sloupcu?|sirka)|max_?x|x_?max", re.I)
_A_HEIGHT = re.compile(r"h|(\w*_|n|num|max)?(height|rows|radk[uy]|vyska)|max_?y|y_?max", re.I)
_A_SIZE = re.compile(r"(board|grid|world|field)?_?(size|dim|dimensions?|side)", re.I)


class Argument(NamedTuple):
    """The text of an argument. IN, OUT, ON and OFF stand for the two worlds and their symbols."""

    text: str
    guesses: int = 0

    @property
    def is_of_a_world(self) -> bool:
        return self.text in ("IN", "ON", "OFF")


def joined(name: str, arguments: Sequence[str]) -> str:
    return f"{name}({', '.join(arguments)})" if arguments else name


def in_form(call: Candidate, form: Form, set_up: str) -> Candidate:
    """The call with a world of this form, in place of IN, OUT, ON and OFF."""
    on, off = form.symbols
    goal = with_values(call.interface.goal, ON=on, OFF=off)
    goals = [set_up, with_values(goal, IN=form.variable, OUT=WORLDS[form.variable])]
    if form.packing:
        packed = with_values(goal, IN="Board", OUT="NextBoard")
        goals = [set_up, form.packing.pack, packed, form.packing.unpack]
    interface = Interface(", ".join(filter(None, goals)), form.cell_term, form.symbols)
    return replace(call, interface=interface)


def oddness_of(call: Candidate) -> int:
    """How much later a call is tried than its guesses alone would have it."""
    into, out = call.places
    return 0 if into < out or call.is_repeated else 1 if into == out else 2


class Calls:
    """The ways to call the predicates, as candidates whose world has no form yet."""

    def __init__(self, outline: Outline, evidence: Evidence) -> None:
        self.outline, self.evidence = outline, evidence

    @cached_property
    def direct(self) -> list[Candidate]:
        """Calls with one world in and one out, outer predicates first."""
        found: list[Candidate] = []
        for key in (key for key in self.outline.with_rules if 2 <= key[1] <= _MOST_ARGUMENTS):
            places = [place for place in range(key[1]) if (key, place) not in self.outline.numeric]
            for into, out in permutations(places, 2):
                if not self._is_an_output(key, into) and self._may_be_an_output(key, out):
                    found += self._calls_between(key, into, out)
        return found

    def _calls_between(self, key: Key, into: int, out: int) -> Iterator[Candidate]:
        name, sites = self.outline.callable_name(key), self.outline.sites.get(key, [])
        is_repeated = any(_is_fed_back(site, into, out) for site in sites)
        is_whole = is_repeated or not any(_is_built_on(site, out) for site in sites)
        for world, next_world in self._wrappers(key, into):
            slots = self._slots(key, into, world)
            slots[out] = [Argument(next_world)]
            for texts, guesses in argument_lists(slots):
                interface = Interface(joined(name, texts))
                yield Candidate(interface, key, guesses, is_whole, is_repeated, (into, out))

    @cached_property
    def loops(self) -> list[Candidate]:
        """Calls of a loop that works out the next world itself, and then calls itself with it."""
        found: list[Candidate] = []
        for key in (key for key in self.outline.with_rules if key[1] <= _MOST_ARGUMENTS):
            for place in range(key[1]):
                is_passed_on = any(_passes_on(one, place) for one in self.outline.clauses[key])
                if is_passed_on and (key, place) not in self.outline.numeric:
                    found += self._turns_of_a_loop(key, place)
        return found

    def _turns_of_a_loop(self, key: Key, place: int) -> Iterator[Candidate]:
        name = self.outline.callable_name(key)
        for world, next_world in self._wrappers(key, place):
            again = _with_only(name, key[1], place, next_world)
            for texts, guesses in argument_lists(self._slots(key, place, world)):
                goal = f"next_turn({joined(name, texts)}, {again})"
                yield Candidate(Interface(goal), key, guesses, places=(place, place))

    def _slots(self, key: Key, place: int, world: Argument) -> list[list[Argument]]:
        """What each argument may be, if the one at `place` is the world."""
        return [
            [world] if other == place else self.arguments_for(key, other, place)
            for other in range(key[1])
        ]

    def set_up(self, key: Key) -> str:
        """Goals that give a predicate what the program's own set-up would: a size, or a counter."""
        reached = self.outline.clauses_below(key)
        terms = (as_goal(term) for clause in reached for term in subterms(clause.goals))
        names = {term.name for term in terms if term}
        return ", ".join(goal for name, goal in self._settings.items() if name in names)

    @cached_property
    def _settings(self) -> dict[str, str]:
        """For each global, and each fact that only a goal makes, the goal that sets it."""
        goals: dict[str, str] = {}
        for goal in self.outline.all_goals:
            match goal:
                case Compound("nb_setval" | "b_setval", (str(name), value)):
                    if values := _setting_values(name, (value,)):
                        goals.setdefault(name, f"nb_setval({atom_text(name)}, {values[0]})")
                case Compound("assert" | "asserta" | "assertz", (Compound(name, given) as fact,)):
                    values = _setting_values(name, given)
                    if values and fact.key not in self.outline.clauses:
                        blank = joined(atom_text(name), ["_"] * len(values))
                        whole = joined(atom_text(name), values)
                        goals.setdefault(name, f"retractall({blank}), assertz({whole})")
        return goals

    # The further arguments

    def arguments_for(self, key: Key, place: int, world_place: int | None = None) -> list[Argument]:
        """What an argument may be: the program's own values for it, and then guesses."""
        sites, names = self.outline.sites.get(key, []), self.outline.names_of(key, place)
        if world_place is not None and any(
            site.arguments[place] == site.arguments[world_place] for site in sites
        ):
            return [Argument("IN")]
        if self._is_an_output(key, place):
            return [Argument("_")]
        is_numeric = (key, place) in self.outline.numeric
        sides = _sides_for(names)
        values = list(dict.fromkeys(self._values(key, place, _MOST_CALLERS)))[:_MOST_VALUES]
        for variable, pattern in _NAMES_OF_THE_LISTS.items():
            is_named_so = any(re.fullmatch(pattern, name.lower()) for name in names)
            if is_named_so and not (is_numeric or values):
                return [Argument(variable)]
        sample_sides = {side for size in self.evidence.sizes.of_samples for side in size}
        known = sides if sample_sides.intersection(values) else []
        # Where the program gives several values, taking one of them is a guess.
        choices = [Argument(text) for text in known]
        choices += [Argument(text_of(value), int(len(values) > 1)) for value in values]
        if values and not any(isinstance(value, int) and value > 3 for value in values):
            return choices
        guessed = ["_", "[]", *sides, "0", "IN", "ON", "OFF"]
        if is_numeric or values:
            guessed = [*sides, "0", "1"]
        if any(clause.head.arguments[place] == 0 for clause in self.outline.clauses[key]):
            guessed = ["1", *(text for text in guessed if text != "1")]  # it may count generations
        return choices + [Argument(text, 1) for text in guessed if text not in known]

    def _values(self, key: Key, place: int, depth: int) -> Iterator[Term]:
        """The values that the program gives an argument."""
        seen = self.outline.seen_calls.get(key)
        given = [seen.arguments[place]] if seen else []
        for site in self.outline.sites.get(key, []):
            argument, head = site.arguments[place], site.clause.head
            given.append(argument)
            if depth and isinstance(argument, Variable) and argument in head.arguments:
                given += self._values(head.key, head.arguments.index(argument), depth - 1)
            for goal in site.clause.goals[: site.position]:  # as in size(N), step(N, ...)
                facts = self.outline.clauses.get(goal.key, [])
                if argument in goal.arguments and len(facts) == 1 and not facts[0].goals:
                    given.append(facts[0].head.arguments[goal.arguments.index(argument)])
        for value in (value for value in given if value != "end_of_file"):
            sample = sample_in(value)
            is_a_world = sample and (sample.size or len(parts_of(value)) != 8)  # 8 are offsets
            if not (variables_of(value) or is_a_world):
                yield value

    def _is_an_output(self, key: Key, place: int) -> bool:
        if seen := self.outline.seen_calls.get(key):
            return isinstance(seen.arguments[place], Variable)
        sites = self.outline.sites.get(key, [])
        return bool(sites) and all(
            site.clause.is_first_seen(site.arguments[place], site.position)
            and site.arguments[place] not in variables_of(site.clause.head)
            for site in sites
        )

    def _may_be_an_output(self, key: Key, place: int) -> bool:
        if seen := self.outline.seen_calls.get(key):
            return bool(variables_of(seen.arguments[place]))
        sites = self.outline.sites.get(key, [])
        return not sites or any(
            variables_of(site.arguments[place]) or sample_in(site.arguments[place])
            for site in sites
        )

    # A world inside a term

    def _wrappers(self, key: Key, place: int) -> Iterator[tuple[Argument, str]]:
        """The world as it goes in and as it comes out: bare, or in a term such as world(_, _)."""
        yield Argument("IN"), "OUT"
        heads = [clause.head.arguments[place] for clause in self.outline.clauses[key]]
        if key[1] > 3 or any(isinstance(t, tuple) or is_a_list_cell(t) for t in heads):
            return
        own = _wrappers_among(heads)
        is_bare = len(own) < len(heads)
        for wrapper in self._likely_wrappers if is_bare else own[:1]:
            name, parts = atom_text(wrapper.name), wrapper.arguments
            holds_a_world = [inner for inner, part in enumerate(parts) if sample_in(part)]
            for inner in holds_a_world[:1] or range(len(parts)):
                slots = [_beside_a_world(part) for part in parts]
                slots[inner] = [Argument("IN", int(is_bare and not holds_a_world))]
                next_world = _with_only(name, len(parts), inner, "OUT")
                for texts, guesses in argument_lists(slots):
                    yield Argument(joined(name, texts), guesses), next_world

    @cached_property
    def _likely_wrappers(self) -> list[Compound]:
        """Terms that hold a sample, and then the commonest ones in heads."""
        terms = _wrappers_among(self.evidence.data)
        full = [one for one in terms if any(map(sample_in, one.arguments))]
        bare = _wrappers_among(a for one in self.outline.all_clauses for a in one.head.arguments)
        often = Counter(term.key for term in bare)
        found: dict[Key, Compound] = {}
        for term in [*full, *sorted(bare, key=lambda term: -often[term.key])]:
            if not any(isinstance(part, int) for part in term.arguments) or term in full:
                found.setdefault(term.key, term)
        cells = [
            shape.key for shape in self.evidence.cell_shapes[:1] if isinstance(shape, Compound)
        ]
        return sorted(found.values(), key=lambda term: term.key in cells)[:_MOST_WRAPPERS]


def argument_lists(slots: Sequence[Sequence[Argument]]) -> Iterator[tuple[list[str], int]]:
    """Each way to fill the slots, with its number of guesses. Two sides are not the same one."""
    if sum(min(choice.guesses for choice in slot) for slot in slots) > _MOST_GUESSES:
        return
    for choices in product(*slots):
        texts, guesses = [choice.text for choice in choices], sum(one.guesses for one in choices)
        is_repetitive = any(texts.count(text) > 1 for text in ("Columns", "Rows", "ON", "OFF"))
        lacks_a_symbol = ("ON" in texts) != ("OFF" in texts)
        lacks_columns = "Rows" in texts and "Columns" not in texts
        if guesses <= _MOST_GUESSES and not (is_repetitive or lacks_a_symbol or lacks_columns):
            yield texts, guesses


def _beside_a_world(part: Term) -> list[Argument]:
    """What another part of a term that holds a world may be."""
    if isinstance(part, Variable):
        return [Argument(text, 1) for text in (*_sides_for([part.name]), "0", "Dead")]
    if sample_in(part) or part == ():
        return [Argument("Dead", 1), Argument("[]", 1)]
    sides = ["Columns", "Rows"] if isinstance(part, int) and part > 3 else []
    return [*(Argument(side) for side in sides), Argument(text_of(part))]


def _sides_for(names: Sequence[str]) -> list[str]:
    """Columns and Rows, the likelier first for a variable with these names."""
    return ["Rows", "Columns"] if any(map(_A_HEIGHT.fullmatch, names)) else ["Columns", "Rows"]


def _with_only(name: str, arity: int, place: int, argument: str) -> str:
    """Such as name(_, OUT, _)."""
    return joined(name, [argument if other == place else "_" for other in range(arity)])


def _setting_values(name: str, given: tuple[Term, ...]) -> list[str]:
    """The sides of the board, if the name is a size's; or else a lone constant, as in age(0)."""
    if _A_SIZE.fullmatch(name) and len(given) <= 2:
        return ["Columns", "Rows"][: len(given)]
    if len(given) != 1:
        return []
    if _A_WIDTH.fullmatch(name) or _A_HEIGHT.fullmatch(name):
        return ["Columns" if _A_WIDTH.fullmatch(name) else "Rows"]
    return [text_of(given[0])] if is_constant(given[0]) else []


def _wrappers_among(terms: Iterable[Term]) -> list[Compound]:
    """The terms that could have a world inside: those with a name and a few arguments."""
    named = (term for term in terms if isinstance(term, Compound) and not is_a_list_cell(term))
    return [term for term in named if 1 <= len(term.arguments) <= 4]


def _is_fed_back(site: Site, into: int, out: int) -> bool:
    """Whether the caller is a loop that takes the call's input, and goes on with its result."""
    head, later = site.clause.head, site.clause.goals[site.position + 1 :]
    return any(
        goal.key == head.key and (mine, again) == (site.arguments[into], site.arguments[out])
        for goal in later
        for mine, again in zip(head.arguments, goal.arguments, strict=False)
    )


def _is_built_on(site: Site, out: int) -> bool:
    """Whether the caller makes something else of the result, and passes that on or back."""
    clause, made = site.clause, variables_of(site.arguments[out])
    result = set(made)
    own_keys = clause.head.key, clause.goals[site.position].key
    for position, goal in enumerate(clause.goals[site.position + 1 :], start=site.position + 1):
        if goal.key not in own_keys and variables_of(goal) & made:
            made |= {one for one in variables_of(goal) if clause.is_first_seen(one, position)}
    passed_on = variables_of((clause.head, *(g for g in clause.goals if g.key == clause.head.key)))
    return not result & passed_on and bool(made & passed_on)


def _passes_on(clause: Clause, place: int) -> bool:
    """Whether the clause calls itself with a new value at this place, made by an earlier goal."""
    return any(
        goal.key == clause.head.key
        and any(
            one not in variables_of(clause.head) and not clause.is_first_seen(one, position)
            for one in subterms(goal.arguments[place])
            if isinstance(one, Variable)
        )
        for position, goal in enumerate(clause.goals)
    )
