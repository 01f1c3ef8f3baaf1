"""Ranks the clauses that may be at fault.

A count that is not the number of live neighbours comes first. Then the proof tree of the
counterexample gives the rest. Where that leaves a choice, small edits are tried in that order, and
a clause that one edit puts right goes to the top.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import pairwise, product

from life_logic import limits
from life_logic.automaton import Automaton
from life_logic.equivalence.blame.edits import changes_in_a_goal, changes_of_the_goals
from life_logic.equivalence.blame.fates import Fates, OwnCount, counts_in
from life_logic.equivalence.blame.suspects import (
    Authorship,
    Lead,
    Suspect,
    leads_in,
    position_of,
    suspect_lines,
)
from life_logic.equivalence.counterexample import Counterexample, model_of
from life_logic.errors import LifeLogicError, LimitError, TextError
from life_logic.language.built_in import is_built_in
from life_logic.language.check.relations import Relations
from life_logic.language.check.strata import reachable
from life_logic.language.clauses import Atom, Clause, atoms, with_values
from life_logic.language.modes import binding_faults
from life_logic.language.program import rule_file_of
from life_logic.language.terms import Variable
from life_logic.mistakes.counting import with_neighbours
from life_logic.progress import heartbeat, time_limit
from life_logic.provenance.prover import Prover
from life_logic.transition.bdd import managing
from life_logic.transition.symbolic import PlaceMatters
from life_logic.wording import state_in_words
from life_logic.world import Cell, World

_MOST_SUSPECTS = 5
_MOST_EDITS, _MOST_STEPS = 250, 100_000
_MOST_NODES, _MOST_SECONDS = 1_000, 5  # past these, edits are not worth the wait


def suspects(example: Counterexample, sides: tuple[Automaton, Automaton]) -> tuple[Suspect, ...]:
    """The likeliest first. They are the first side's, unless only the second is a user's own."""
    first, second = sides
    is_the_second = first.is_built_in or (
        is_built_in(first.program) and not (second.is_built_in or is_built_in(second.program))
    )
    fates = example.fates
    if is_the_second:
        first, second, fates = second, first, (fates[1], fates[0])
    if first.is_built_in:
        return ()
    if rule_file_of(first.program):
        return tuple(suspect_lines(first, example, *fates))
    inquiry = _Inquiry(first, example, *fates)
    # The difference stands, even if the work here passes a limit or runs out of time.
    with suppress(LifeLogicError, RecursionError):
        inquiry.follow_the_proof()
        if max(side.rule.grid.neighbours for side in sides) <= limits.DIAGRAM_NEIGHBOURS:
            with time_limit(_MOST_SECONDS), managing() as manager:
                inquiry.weigh(Fates(first, second, example, manager))
    return tuple(_each_once(inquiry.suspects))[:_MOST_SUSPECTS]


class _Inquiry:
    def __init__(self, side: Automaton, example: Counterexample, given: int, right: int) -> None:
        self._world, self._cell, self._given, self._right = example.last, example.cell, given, right
        self.model = model_of(side, self._world.board)
        self._looks_past_its_neighbours = side.proofs_use_counts and not side.rule.grid.is_wide
        self._own = self.model.linked.own
        self._authorship = Authorship(side.program, self._own.dimensions)
        self.suspects: list[Suspect] = []

    def follow_the_proof(self) -> None:
        """Suspects the clauses that gave the wrong state, and those that nearly gave the right."""
        wrong = self._wrong
        for state in filter(None, (self._given, self._right)):
            goal = with_values(self.model.goal, {"Cell": self._cell, "State": state})
            assert isinstance(goal, Atom)
            self.suspects += [
                Suspect(lead.clause, f"{wrong}: this clause {lead.what}.")
                for lead in self._leads(goal, self._world)
            ]
        if not self.suspects:
            used = self._written_for(self._own.used_by([self._own.goal]))
            self.suspects = [Suspect(one, f"{wrong}: no clause fits it.") for one in used[-1:]]

    def weigh(self, fates: Fates) -> None:
        """Reorders the suspects by what the counts and the edits show."""
        counts = list(counts_in(fates))
        candidates = [one for count in counts if count.slip for one in self._under(count)]
        if candidates:
            self.suspects[:0] = candidates
        else:
            sound = {count.clause.head.name for count in counts}
            doubted = self._written_for(_used_apart_from(sound, self._own))
            self.suspects = [one for one in self.suspects if one.clause in doubted] or self.suspects
            candidates = [*self.suspects, *(Suspect(one, f"{self._wrong}.") for one in doubted)]
        candidates = _each_once(candidates)
        is_worth_it = len(candidates) > 1 and fates.lives.node_count() <= _MOST_NODES
        if is_worth_it and (mended := self._mended(candidates, fates)):
            self.suspects.insert(0, mended)

    def _under(self, count: OwnCount) -> Iterator[Suspect]:
        """The clauses that make up a wrong count, the likeliest first."""
        why = f"The count in line {count.clause.place.line} {count.slip}."
        for cell, total in list(count.too_heavy.items())[:1]:
            alone = World(self._world.board, self._world.rule, {cell})
            leads = self._leads(count.goal(total), alone, cell)
            leads.sort(key=lambda lead: (lead.depth, position_of(lead.clause)), reverse=True)
            yield from (Suspect(lead.clause, why) for lead in leads)
        name = count.clause.head.name
        if count.is_constant:
            yield from (Suspect(one, why) for one in self._written_for({name}))
        beneath = sorted(
            self._own.used_by([name]), key=lambda one: (len(self._own.used_by([one])), one)
        )
        yield from (Suspect(one, why) for name in beneath for one in self._written_for({name}))

    def _mended(self, candidates: Sequence[Suspect], fates: Fates) -> Suspect | None:
        """The first suspect that one small edit puts right."""
        own, tried = self._own, 0
        used = own.clauses_of(own.used_by([own.goal]))
        for edits_of, suspect in product((changes_in_a_goal, changes_of_the_goals), candidates):
            for old in (one for one in used if self._authorship.of(one) is suspect.clause):
                affected = {name for name in own.flat if old.head.name in own.used_by([name])}
                for new, words in edits_of(old, fates.linked):
                    if tried > _MOST_EDITS or fates.steps > _MOST_STEPS:
                        return None
                    heartbeat()
                    tried += 1
                    if _is_a_mend(old, new, affected, fates):
                        mend = f"{words[0].upper()}{words[1:]}, that cell's fate is always right."
                        return Suspect(self._odd_twin(suspect.clause, new), suspect.evidence, mend)
        return None

    def _odd_twin(self, clause: Clause, mended: Clause) -> Clause:
        """Of facts that say the same, the one whose mending leaves their table most in order."""
        table = [one for one in self._authorship.clauses if one.head.name == clause.head.name]
        right = mended.head.arguments[: len(clause.head.arguments)]
        if mended.body or not all(one.is_fact for one in table):
            return clause

        def disorder(twin: Clause) -> int:
            rows = [right if one is twin else one.head.arguments for one in table]
            pairs = (pair for both in pairwise(rows) for pair in zip(*both, strict=False))
            return sum(abs(a - b) for a, b in pairs if isinstance(a, int) and isinstance(b, int))

        return min((one for one in table if one == clause), key=disorder)

    def _leads(self, goal: Atom, world: World, *also: Cell) -> list[Lead]:
        self.model.hand_over(world, {self._cell, *also})
        prover = Prover(self.model, 0, lambda ago, cell: (), opens_the_library=False)
        return leads_in(prover.proof(goal, {}), self._authorship)

    def _written_for(self, names: set[str]) -> list[Clause]:
        found = (self._authorship.of(clause) for clause in self._own.clauses_of(names))
        return [clause for clause in found if clause]

    @cached_property
    def _wrong(self) -> str:
        """What is wrong with the counterexample's cell, as the start of a sentence."""
        world, cell = self._world, self._cell
        self.model.hand_over(world, {cell})
        (answer,) = self.model.solve((Atom("neighbour_count", (cell, Variable("N"))),))
        neighbours = with_neighbours(self.model.linked.rule.grid, str(answer["N"]))
        states, now = (
            max(world.rule.states, self._given + 1, self._right + 1),
            world.states.get(cell, 0),
        )
        which = f"A cell in state {now}" if states > 2 else f"A {'live' if now else 'dead'} cell"
        fate = f"is wrongly {state_in_words(self._given, states)} next"
        if states > 2:
            fate = f"goes to state {self._given} and not {self._right}"
        if self._looks_past_its_neighbours:  # then their number says little
            return f"{which} {fate}"
        return f"{which} {neighbours} {fate}"


def _is_a_mend(old: Clause, new: Clause, affected: set[str], fates: Fates) -> bool:
    own = fates.linked.own
    if any(binding_faults(new, own.flat, own.inputs)):
        return False
    try:
        return fates.are_right_with(old, new, affected)
    except (LimitError, TextError, PlaceMatters, RecursionError, ArithmeticError):
        return False  # the edit was never checked, and may make no sense


def _used_apart_from(sound: set[str], own: Relations) -> set[str]:
    """The relations that the goal depends on other than through the sound ones."""

    def called_by(name: str) -> list[str]:
        goals = (goal for clause in own.flat.get(name, ()) for goal in atoms(clause.body))
        return [goal.name for goal in goals if goal.name not in sound]

    return reachable([own.goal], called_by)


def _each_once(found: Sequence[Suspect]) -> list[Suspect]:
    first: dict[tuple[int, int], Suspect] = {}
    for suspect in found:
        first.setdefault(position_of(suspect.clause), suspect)
    return list(first.values())
