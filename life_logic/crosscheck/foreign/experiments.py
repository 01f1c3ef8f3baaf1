"""Finds by experiment which of the candidate interfaces is a program's step.

A candidate acts as a step if it ends, gives a world, and depends on the start.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from life_logic.crosscheck.diagnosis import Step
from life_logic.crosscheck.foreign.boards import (
    LEAST_SIDE,
    SMALL_SQUARE,
    Behaviour,
    Case,
    Clues,
    centres,
    soup_on,
    with_own_board,
)
from life_logic.crosscheck.foreign.interface import Foreign, Interface, System
from life_logic.crosscheck.foreign.terms import Key
from life_logic.crosscheck.trace import Trace
from life_logic.crosscheck.transcripts.transcript import Size
from life_logic.errors import LifeLogicError
from life_logic.world import PLANE, Board, Cell, Rule, World
from life_logic.world.cells import shifted

_NAMED_AS_A_STEP = re.compile(r"step|next|evol|tick|advance|generat|generac|dalsi|krok|succ", re.I)
_NAMED_AS_MANY = re.compile(r"two|twice|double|[0-9]|s$", re.I)
_GENERATIONS_OF_A_RUN, _MOST_CELLS = 120, 1000
_FIRST_SOUPS = 3
_FIRST_SIZES = 6
_TINY_STARTS = (
    ((0, -1), (1, -1), (-1, 0), (0, 0), (0, 1)),
    ((-1, -1), (1, -1), (0, 1), (1, 1)),
    ((-1, 0), (0, 0), (1, 0)),
)
_THE_SAME_ON_ANY_BOARD = ("endless", "overflow", "needs", "halted", "odd")


def is_named_as_a_step(name: str) -> bool:
    return _NAMED_AS_A_STEP.search(name) is not None


@dataclass(frozen=True)
class Candidate:
    """An interface that may be the program's step."""

    interface: Interface
    key: Key
    """The predicate that is called, or that holds the next world."""
    guesses: int = 0
    """How many of its arguments the program gave no value for."""
    is_whole: bool = True
    """Whether no clause of the program goes on to make another world of its result."""
    is_repeated: bool = False
    """Whether the program itself uses it as its step, or the options say that it is."""
    places: tuple[int, ...] = ()
    """Which arguments are the world and the next one. In a loop they are the same."""

    @property
    def is_a_loop(self) -> bool:
        return "next_turn(" in self.interface.goal

    @property
    def is_meant_as_a_step(self) -> bool:
        return self.is_repeated or is_named_as_a_step(self.key[0])


class _Rank(NamedTuple):
    """How much like a step a candidate acts. The greater, the more."""

    is_lively_and_whole: tuple[bool, bool]
    is_regular: bool
    regularity: float


class Accepted(NamedTuple):
    """A candidate that acts as a step."""

    candidate: Candidate
    program: Foreign
    behaviour: Behaviour
    doubt: str = ""
    """Why a difference might be our fault and not the program's. Empty if the interface fits."""

    @property
    def rank(self) -> _Rank:
        behaviour = self.behaviour
        kind = behaviour.is_lively, self.candidate.is_whole
        return _Rank(kind, behaviour.is_regular, round(behaviour.regularity, 1))

    @property
    def is_a_whole_step(self) -> bool:
        return self.behaviour.is_lively and self.candidate.is_whole

    @property
    def is_clearly_a_step(self) -> bool:
        return self.is_a_whole_step and self.behaviour.is_regular


class Experiments:
    def __init__(self, system: System, clues: Clues) -> None:
        self.system, self.clues = system, clues
        self.troubles: list[tuple[Candidate, Trace]] = []
        """How the candidates that did not act as a step ended."""

    def accepted(self, candidate: Candidate, patience: int = 1) -> Accepted | None:
        """Rejects most candidates after a few probes, and finds the board of the others."""
        clues = self.clues
        for program, starts in self._ways_it_answers(candidate, patience):
            if program.interface.has_symbols and not clues.stated.symbols:
                program = _with_symbols_told_apart(program, starts[0], patience)
            traces = [program.probe(start, patience) for start in starts]
            if _is_promising(traces, candidate):
                board = starts[0].board
                if board.finite and board.size != SMALL_SQUARE:
                    sizes = ((board.columns, board.rows), *clues.sample_sizes)
                    clues = replace(clues, sample_sizes=sizes)
                return self._on_its_board(candidate, program, clues, traces[0])
            self._note(candidate, traces[0], "gave nothing like a next generation")
        return None

    def _on_its_board(
        self, candidate: Candidate, program: Foreign, clues: Clues, first_probe: Trace
    ) -> Accepted | None:
        found = with_own_board(program, clues)
        if found is None:
            self._note(
                candidate, first_probe, "keeps to no board that is walled, wrapped or endless"
            )
            return None
        lists_the_dead = found.behaviour.fates.get(Case(False, 0)) and 0 not in clues.rule.birth
        if lists_the_dead and candidate.interface.next and not candidate.is_repeated:
            return None
        if not found.behaviour.is_regular and _brings_its_own_cells(found.program, clues.rule):
            return None
        # A faulty step may have no births, say. So may a helper, or a step wrongly called.
        may_lack_life = (
            candidate.is_whole and candidate.is_meant_as_a_step and not candidate.guesses
        )
        return Accepted(candidate, *found) if found.behaviour.is_lively or may_lack_life else None

    def _note(self, candidate: Candidate, trace: Trace, words: str) -> None:
        self.troubles.append((candidate, replace(trace, trouble=trace.trouble or words)))

    def _ways_it_answers(
        self, candidate: Candidate, patience: int
    ) -> Iterator[tuple[Foreign, list[World]]]:
        """Tries each origin, as a program that is given all its cells may fail on the wrong one."""
        interface = candidate.interface
        is_particular = interface.has_coordinates and interface.lists_every_cell
        for origin in self.clues.stated.origins if is_particular else (1,):
            program = Foreign(self.system, replace(interface, origin=(origin, origin)))
            for starts in self._starts_it_answers(candidate, program, patience):
                yield program, starts

    def _starts_it_answers(
        self, candidate: Candidate, program: Foreign, patience: int
    ) -> Iterator[list[World]]:
        """A few starts for each likely board on which it gives a world."""
        waiting, may_resize = list(self._first_starts(program)), not self.clues.stated.size
        last_trouble = ""
        while waiting:
            starts = waiting.pop(0)
            trace = program.probe(starts[0], patience)
            if trace.ending == "failed" and candidate.is_meant_as_a_step:  # on this start, perhaps
                trace = program.probe(starts[-1], patience)
            if trace.next is not None:
                yield starts
                continue
            is_the_same_error = trace.ending == "threw" and trace.trouble == last_trouble
            last_trouble = trace.trouble
            self._note(candidate, trace, "")
            if may_resize and trace.size_given and min(trace.size_given) >= LEAST_SIDE:
                waiting.insert(0, _soups(trace.size_given, self.clues.rule))
                may_resize = False
            elif trace.ending in _THE_SAME_ON_ANY_BOARD or is_the_same_error:
                return

    def _first_starts(self, program: Foreign) -> Iterator[list[World]]:
        """With no size to tell, the starts are tiny, so as to lie on any board."""
        clues = self.clues
        if clues.stated.size:
            yield _soups(clues.stated.size, clues.rule)
        elif program.interface.is_told_a_size:
            others = () if clues.sample_sizes else clues.other_sizes[:_FIRST_SIZES]
            for size in dict.fromkeys((*clues.sample_sizes[:2], SMALL_SQUARE, *others)):
                yield _soups(size, clues.rule)
        else:
            for centre in centres(clues)[: 1 + len(clues.centres)]:
                yield [World(PLANE, clues.rule, shifted(set(one), *centre)) for one in _TINY_STARTS]


def _soups(size: Size, rule: Rule) -> list[World]:
    return [soup_on(Board("bounded", *size), rule, number) for number in range(_FIRST_SOUPS)]


def _is_promising(traces: list[Trace], candidate: Candidate) -> bool:
    """Whether it depends on the start, and is meant as a step or has births and deaths."""
    steps = [Step(trace.world, trace.next) for trace in traces if trace.next is not None]
    if candidate.guesses and Behaviour(tuple(steps)).strays_far:
        return False  # what was guessed to be a size is none
    is_born = any(after - before.cells for before, after in steps)
    dies = any(before.cells - after for before, after in steps)
    depends_on_the_start = len({trace.next for trace in traces}) > 1
    return depends_on_the_start and (candidate.is_meant_as_a_step or (is_born and dies))


def _brings_its_own_cells(program: Foreign, rule: Rule) -> bool:
    """Whether it puts a pattern on the empty board, as a demonstration does and no step would."""
    board = program.interface.board.sized(SMALL_SQUARE)
    cells = program.probe(World(board, rule, frozenset()), 1).next or frozenset()
    inside = set(board.box.widened(-1).cells()) if board.finite else None
    return bool(cells) if inside is None else set() < cells & inside < inside


def _with_symbols_told_apart(program: Foreign, world: World, patience: int) -> Foreign:
    """Swaps the symbols if need be. A board that is full of the dead one stays so."""
    if program.interface.lists_every_cell:
        empty, full = replace(world, cells=set()), replace(world, cells=set(world.board.cells()))
        stays = [program.probe(one, patience).next == one.cells for one in (empty, full)]
        is_swapped = stays == [False, True]
    else:
        is_swapped = bool(program.probe(replace(world, cells={min(world.cells)}), patience).next)
    return program.changed(symbols=program.interface.symbols[::-1]) if is_swapped else program


# The choice among the candidates that act as a step


def chosen(found: Sequence[Accepted], calls: Callable[[Key, Key], bool], file: str) -> Accepted:
    """The program's step: the outermost that is not a run of many. Raises if there are two.

    `calls` says whether one predicate depends on another.
    """

    def is_built_on(outer: Accepted, inner: Accepted) -> bool:
        keys = outer.candidate.key, inner.candidate.key
        return calls(*keys) and not calls(*reversed(keys))

    def is_beside_the_point(outer: Accepted) -> bool:
        inners = [one for one in rivals if is_built_on(outer, one)]
        return any(_gives_way(outer, inner) for inner in inners)

    # A faulty step may not be lively, though the relation that it is built on is.
    best = max(one.rank.is_lively_and_whole for one in found)
    likeliest = [one for one in found if one.rank.is_lively_and_whole == best]
    rivals = [
        one
        for one in found
        if one.rank.is_lively_and_whole == best
        or (one.candidate.is_whole and any(is_built_on(one, inner) for inner in likeliest))
    ]
    rivals = [one for one in rivals if not is_beside_the_point(one)]
    outermost = [one for one in rivals if not any(is_built_on(other, one) for other in rivals)]
    first = max(outermost, key=lambda one: (one.candidate.is_repeated, one.rank))
    for other in rivals:
        is_the_one_in_use = first.candidate.is_repeated and not other.candidate.is_repeated
        is_credible = first.candidate.is_meant_as_a_step or (
            first.behaviour.is_regular and not other.candidate.is_meant_as_a_step
        )
        is_settled = is_the_one_in_use or (is_credible and is_built_on(first, other))
        if first.behaviour.contradicts(other.behaviour) and not is_settled:
            raise LifeLogicError(
                f"{file} has two things that act as a step, and they do not follow one rule. Say "
                f"which is meant:\n    {first.program.interface}\n    {other.program.interface}"
            )
    return first


def _gives_way(outer: Accepted, inner: Accepted) -> bool:
    """Whether the outer is a run of the inner, or the same step but harder to call."""
    ours, theirs = outer.candidate, inner.candidate
    is_harder = ours.guesses > theirs.guesses or (ours.is_a_loop and not theirs.is_a_loop)
    if not ours.interface.goal or (outer.behaviour.is_regular and not is_harder):
        return False
    lengths = set()
    for step in outer.behaviour.steps:
        length = _generations_between(step, inner.program)
        if length is None:
            return False
        lengths.add(length)
    if lengths == {1}:
        return is_harder
    is_named_alone = ours.is_meant_as_a_step and not theirs.is_meant_as_a_step
    is_meant_as_one = ours.is_repeated or (
        is_named_alone and not _NAMED_AS_MANY.search(ours.key[0])
    )
    return is_harder or max(lengths) > 2 or not is_meant_as_one


def _generations_between(step: Step, program: Foreign) -> int | None:
    """How many steps of the program lead from the one world to the other, if any do."""
    world, seen = step.before, set[frozenset[Cell]]()
    while frozenset(world.cells) not in seen and len(seen) < _GENERATIONS_OF_A_RUN:
        seen.add(frozenset(world.cells))
        cells = program.probe(world, 1).next
        if cells == step.after:
            return len(seen)
        if cells is None or len(cells) > _MOST_CELLS or any(c not in world.board for c in cells):
            return None
        world = replace(world, cells=cells)
    return None
