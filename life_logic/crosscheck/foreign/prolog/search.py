"""Searches a Prolog program for its step, from the likeliest candidates to the least."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, cached_property

from life_logic.crosscheck.foreign.boards import Clues, middle_of
from life_logic.crosscheck.foreign.experiments import Accepted, Candidate, Experiments, chosen
from life_logic.crosscheck.foreign.interface import Interface, Stated
from life_logic.crosscheck.foreign.prolog.calls import Calls, in_form, joined, oddness_of
from life_logic.crosscheck.foreign.prolog.evidence import Evidence
from life_logic.crosscheck.foreign.prolog.relations import Relations
from life_logic.crosscheck.foreign.prolog.session import Session
from life_logic.crosscheck.foreign.terms import Compound, Key
from life_logic.errors import LifeLogicError, TimeLimitError
from life_logic.language.template import Template, with_values
from life_logic.wording import option
from life_logic.world import Rule

STATED: Key = ("", 0)
"""The key of a candidate that the options give."""

_MOST_ENTRIES = 6
_ODDEST_FORM = 2
_ODDNESS_OF_ANY_NAME = 3
_ENDLESS_CALLS = 3  # of one predicate in one way, before the rest are given up
_SHARE_OF_THE_TIME = 0.6
_MUCH_PATIENCE = 20
_SLOW_CANDIDATES = 2
_NEARLY_REGULAR = 0.9


class Survey:
    """All that is known of a program before any experiment, and the candidates that follow."""

    def __init__(self, session: Session, stated: Stated, rule: Rule) -> None:
        self.session, self.stated, self.rule = session, stated, rule
        self.outline = outline = session.outline
        entries = [outline.callable_name(key) for key in outline.entries[:_MOST_ENTRIES]]
        if not self.is_partly_stated:
            calls = (call for call in session.first_calls(entries) if isinstance(call, Compound))
            outline.seen_calls = {call.key: call for call in calls}
        self.evidence = Evidence(outline, stated)
        self.calls = Calls(outline, self.evidence)
        self.relations = Relations(outline, self.evidence, self.calls, self._undefined())

    @property
    def is_partly_stated(self) -> bool:
        return bool(self.stated.goal or self.stated.alive or self.stated.next)

    def _undefined(self) -> set[Key]:
        """The predicates that the program calls, and that neither it nor SWI-Prolog defines."""
        called = [key for key in self.outline.sites if key not in self.outline.clauses]
        goals = [
            joined(self.outline.callable_name(key), ["_"] * key[1]) for key in called if key[1]
        ]
        reply = self.session.inspected(", ".join(["true", *goals]))
        return {(name, arity) for name, arity in reply.get("undefined", ())}

    @cached_property
    def clues(self) -> Clues:
        centres = middle_of(map(self.relations.sample_of, self.relations.holders))
        sizes = self.evidence.sizes
        return Clues(
            self.rule,
            self.stated,
            sizes.of_samples,
            sizes.suggested,
            sizes.declared,
            sizes.declared_square,
            centres,
        )

    def candidates(self) -> list[Candidate]:
        """First what the program itself repeats or names as a step, with few guesses."""
        oddness, set_up = dict.fromkeys(self.relations.candidates(), 0), cache(self.calls.set_up)
        for rank, form in enumerate(self.evidence.forms):
            for call in *self.calls.direct, *self.calls.loops:
                candidate = in_form(call, form, set_up(call.key))
                oddness[candidate] = min(rank, _ODDEST_FORM) + oddness_of(call)
        for candidate in oddness:
            oddness[candidate] += candidate.guesses
            oddness[candidate] += 0 if candidate.is_meant_as_a_step else _ODDNESS_OF_ANY_NAME
        return sorted(oddness, key=oddness.__getitem__)

    def stated_candidates(self) -> list[Candidate]:
        """What the options say, with each likely way to fill in the rest."""
        stated = self.stated
        interface = Interface(stated.goal or "", alive=stated.alive, next=stated.next)
        if interface.takes_a_world and (stated.goal or stated.next or interface.has_time):
            return [Candidate(one, STATED, is_repeated=True) for one in self.variants(interface)]
        return [whole for one in self.relations.candidates() if (whole := self._completed(one))]

    def variants(self, interface: Interface) -> list[Interface]:
        """The interface with each likely spelling of a cell, pair of symbols and first time."""
        spellings = [self.stated.cell_term or Template()]
        if interface.has("Cells", "Next") and not self.stated.cell_term:
            spellings += self.evidence.spellings
        spelled = (replace(interface, cell_term=one) for one in dict.fromkeys(spellings))
        return [variant for one in spelled for variant in one.variants(self.evidence.symbols)]

    def _completed(self, candidate: Candidate) -> Candidate | None:
        """The candidate with what the options state. None if it is about other relations."""
        stated, found = self.stated, candidate.interface
        for mine, theirs in (stated.alive, found.alive), (stated.next, found.next):
            if mine and not (theirs and mine.name == theirs.name):
                return None
        whole = replace(found, alive=stated.alive or found.alive, next=stated.next or found.next)
        if not stated.goal:
            return replace(candidate, interface=whole)
        if found.goal and found.alive:
            return Candidate(replace(whole, goal=stated.goal), STATED, is_repeated=True)
        return None


class Search:
    def __init__(self, survey: Survey) -> None:
        self.survey, self.file = survey, survey.session.file.name
        self.experiments = Experiments(survey.session, survey.clues)
        self.tried: dict[Candidate, None] = {}
        self._ways: dict[Key, list[Accepted]] = {}
        """For each predicate, the ways to call it that act as a step."""
        self._endless: Counter[object] = Counter()
        self._deadline = time.monotonic() + _SHARE_OF_THE_TIME * survey.session.seconds

    def step(self) -> Accepted | None:
        """The program's step. None if nothing acts as one."""
        if self.survey.is_partly_stated:
            for candidate in self.survey.stated_candidates():
                self._try(candidate, _MUCH_PATIENCE)
        else:
            self._search(self.survey.candidates())
        if not self._ways:
            return None
        step = chosen(self._best, self.survey.outline.depends_on, self.file)
        self._check_nothing_is_broken_round(step)
        return step._replace(doubt=self._doubt(step))

    def _search(self, candidates: list[Candidate]) -> None:
        """Goes on until something acts as a whole step, and then tries only its rivals."""
        for candidate in self._in_time(candidates):
            self._try(candidate)
            if first := next((one for one in self._best if one.is_a_whole_step), None):
                for rival in self._in_time(candidates):
                    if self._is_a_rival(rival, first):
                        self._try(rival)
                return
        slow = [one for one, trace in self.experiments.troubles if trace.ending == "endless"]
        likely = [one for one in dict.fromkeys(slow) if one.is_meant_as_a_step]
        for candidate in self._in_time(likely[:_SLOW_CANDIDATES]):
            self._run(candidate, _MUCH_PATIENCE)

    def _in_time(self, candidates: Iterable[Candidate]) -> Iterator[Candidate]:
        for candidate in candidates:
            if time.monotonic() > self._deadline:
                raise TimeLimitError(
                    f"The search for the step of {self.file} did not finish in time. State it with "
                    f"{option('goal')} or {option('alive')}."
                )
            yield candidate

    def _is_a_rival(self, candidate: Candidate, first: Accepted) -> bool:
        """Whether it could be a better way to call the step that was found, or be another step."""
        found = first.candidate
        is_alike = candidate.interface.form == found.interface.form
        if candidate.key == found.key:
            needs_no_size = first.is_clearly_a_step and not found.interface.has("Columns")
            if needs_no_size and candidate.interface.has("Columns"):
                return False
            return is_alike or not any(way.is_clearly_a_step for way in self._ways[found.key])
        if first.is_clearly_a_step and candidate.guesses > found.guesses:
            return False
        if first.is_clearly_a_step and found.is_repeated and candidate.is_a_loop:
            return False
        if candidate.guesses and not candidate.is_meant_as_a_step:
            return False
        if is_alike or candidate.interface.alive is None:
            return is_alike
        # A step on facts may be built on one that takes a list.
        return candidate.is_meant_as_a_step or self.survey.outline.depends_on(
            candidate.key, found.key
        )

    @property
    def _best(self) -> list[Accepted]:
        return [max(ways, key=lambda way: way.rank) for ways in self._ways.values()]

    def _try(self, candidate: Candidate, patience: int = 1) -> None:
        way = candidate.key, candidate.places, candidate.interface.form.variables
        is_given_up = self._endless[way] >= _ENDLESS_CALLS
        if candidate in self.tried or is_given_up or self._is_settled(candidate):
            return
        self.tried[candidate] = None
        earlier = len(self.experiments.troubles)
        self._run(candidate, patience)
        endings = {trace.ending for _, trace in self.experiments.troubles[earlier:]}
        self._endless[way] += not endings.isdisjoint(("endless", "overflow"))

    def _run(self, candidate: Candidate, patience: int) -> None:
        for variant in _with_sizes_as_last_numbers(candidate):
            accepted = self.experiments.accepted(variant, patience)
            if accepted:
                self._ways.setdefault(candidate.key, []).append(accepted)
            if not accepted or accepted.behaviour.is_regular:
                return

    def _is_settled(self, candidate: Candidate) -> bool:
        """Whether this predicate, or one that is built on it, is known to be a step."""
        return any(
            way.is_clearly_a_step and not way.candidate.guesses
            for key, ways in self._ways.items()
            if key == candidate.key or self.survey.outline.depends_on(key, candidate.key)
            for way in ways
        )

    def _check_nothing_is_broken_round(self, step: Accepted) -> None:
        """Raise if what the program means as its step is built on this one, and gives no world."""
        inner = step.candidate
        if inner.is_repeated:
            return
        for outer, trace in self.experiments.troubles:
            is_the_step = outer.is_repeated or (
                outer.is_meant_as_a_step and not inner.is_meant_as_a_step
            )
            is_broken = is_the_step and not (
                outer.guesses or outer.key in self._ways or outer.is_a_loop
            )
            is_alike = outer.interface.form == inner.interface.form
            if is_broken and is_alike and self.survey.outline.depends_on(outer.key, inner.key):
                raise LifeLogicError(
                    f"The step of {self.file} is {outer.interface.goal}, which "
                    f"{trace.trouble.rstrip('.')}.\nTo check only the part that it is built on, "
                    f"state that:\n    {step.program.interface}"
                )

    def _doubt(self, step: Accepted) -> str:
        candidate, behaviour = step.candidate, step.behaviour
        if not candidate.is_whole:
            return "the program goes on to make something else of that result"
        ways = [way.behaviour for way in self._ways[candidate.key] if way.is_clearly_a_step]
        if candidate.guesses and any(map(behaviour.contradicts, ways)):
            return "its rule depends on arguments that had to be guessed"
        if behaviour.is_regular or candidate.key == STATED:
            return ""
        troubles = self.experiments.troubles
        is_cut_short = any(
            one.key == candidate.key and trace.ending == "endless" for one, trace in troubles
        )
        if candidate.guesses and (
            behaviour.strays_far or (is_cut_short and not behaviour.is_local)
        ):
            return "an argument had to be guessed, and may be a number of generations"
        interface, size = candidate.interface, step.program.interface.board.size
        is_folded_wrongly = interface.has("List") and behaviour.regularity < _NEARLY_REGULAR
        if interface.has("Dead") or (
            is_folded_wrongly and size and size not in self.survey.clues.declared_sizes
        ):
            return "the form of its world had to be guessed"
        if interface.alive and self.survey.relations.has_a_start_beside(interface.alive):
            return "it keeps further facts about its start"
        return ""


def _with_sizes_as_last_numbers(candidate: Candidate) -> Iterator[Candidate]:
    """The candidate; then as if its sizes were the last column and row, counted from 0."""
    yield candidate
    interface = candidate.interface
    if candidate.key != STATED and interface.has("Columns"):
        goals = ["Right is Columns-1", *(["Bottom is Rows-1"] if interface.has("Rows") else [])]
        call = with_values(interface.goal, Columns="Right", Rows="Bottom")
        yield replace(candidate, interface=replace(interface, goal=", ".join([*goals, call])))
