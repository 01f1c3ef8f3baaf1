"""Opens someone's answer set program: loads it and finds its interface, or says why it cannot."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from functools import cached_property
from itertools import product

from life_logic.crosscheck.foreign.asp.session import Session
from life_logic.crosscheck.foreign.asp.system import Clingo
from life_logic.crosscheck.foreign.boards import LEAST_SIDE, Clues, middle_of, soup_on
from life_logic.crosscheck.foreign.child import SilentError
from life_logic.crosscheck.foreign.experiments import (
    Accepted,
    Candidate,
    Experiments,
    chosen,
    is_named_as_a_step,
)
from life_logic.crosscheck.foreign.interface import (
    BITS,
    Foreign,
    Interface,
    Opened,
    Stated,
    Symbols,
)
from life_logic.crosscheck.foreign.terms import (
    Compound,
    Key,
    Term,
    holes_in,
    may_have_time,
    shape_of,
    subterms,
    templates_for,
    text_of,
)
from life_logic.crosscheck.transcripts.transcript import Size
from life_logic.errors import LifeLogicError
from life_logic.formats.pattern import Source
from life_logic.language.template import Template
from life_logic.wording import option
from life_logic.world import Box, Rule, World

_NOT_THE_LIVING = re.compile(r"dead|die|not|empty|off", re.IGNORECASE)
_LARGEST_SIDE = 100


def opened_asp(
    file: Source, stated: Stated, rule: Rule, seconds: float, stack: ExitStack
) -> Opened:
    for name in "goal", "cell_term":
        if getattr(stated, name) is not None:
            raise LifeLogicError(
                f"{option(name)} is for Prolog, and {file.name} is an answer set program. Name its "
                f"relations with {option('alive')} and {option('next')}."
            )
    session = stack.enter_context(closing(Session(file, stated.is_trusted, seconds)))
    relations = _Relations(session, stated)
    own_board = replace(stated, size=None) if session.constants else stated
    clues = relations.clues(rule, own_board)
    # Constraints may be the rule itself, or may leave most starts with no answer set.
    plain = Clingo(session)
    for system in plain, replace(plain, probes_by="brave"), replace(plain, keeps_constraints=False):
        if step := _step(relations, Experiments(system, clues), file.name):
            if result := relations.unjudged_result(step):
                raise LifeLogicError(
                    f"{file.name} shows {result[0]}/{result[1]}, which does not act as a step. To "
                    f"check only what that is built on, state it:\n    {step.program.interface}"
                )
            step = _resized(step, system, replace(clues, stated=own_board), stated.size)
            assert isinstance(step.program.system, Clingo)
            program = _with_its_horizon(step.program, step.program.system, rule)
            return Opened(program, relations.doubt(step))
    tried = ", ".join(f"{name}/{arity}" for name, arity in relations.holders) or "no relation"
    unset = "".join(f" No #const gives {name} a value." for name in relations.unset_constants)
    raise LifeLogicError(
        f"Nothing in {file.name} acts as a step from one generation to the next.{unset}\n"
        f"Tried a start in {tried}. Name the relation that holds the world with "
        f"{option('alive')}, like on(C,R,T), and with {option('next')} the one that holds the "
        "next, if it is another."
    )


def _step(relations: "_Relations", experiments: Experiments, file: str) -> Accepted | None:
    best: list[Accepted] = []
    for holder in relations.holders:
        if found := _steps_from(relations.candidates(holder), experiments, file):
            best.append(chosen(found, relations.depends_on, file))
            if best[-1].is_clearly_a_step or relations.sample_of(holder):
                break
    return max(best, key=lambda one: one.rank, default=None)


def _steps_from(
    candidates: Iterator[Candidate], experiments: Experiments, file: str
) -> list[Accepted]:
    """For each relation, the way to read it that is most like a step."""
    found: dict[Key, Accepted] = {}
    for candidate in candidates:
        earlier = found.get(candidate.key)
        accepted = (
            None if earlier and earlier.is_clearly_a_step else experiments.accepted(candidate)
        )
        if sum(trace.ending == "endless" for _, trace in experiments.troubles) > 1:
            raise LifeLogicError(
                f"clingo does not finish {file} in a few seconds, even from a tiny start. Is its "
                "board or its time without a bound, or a #const missing?"
            )
        if accepted and (not earlier or accepted.rank > earlier.rank):
            # A relation with time has held the start and gone on from it, so it is the world's.
            is_repeated = candidate.is_repeated or candidate.interface.has_time
            found[candidate.key] = accepted._replace(
                candidate=replace(candidate, is_repeated=is_repeated)
            )
            if candidate.interface.has_time and accepted.is_clearly_a_step:
                return [found[candidate.key]]
    return list(found.values())


def _resized(step: Accepted, system: Clingo, clues: Clues, size: Size | None) -> Accepted:
    """The step on the board that is asked for, by way of a #const if one gives the size."""
    own = step.program.interface.board
    if size is None or own.size == size:
        return step
    sides = own.size or (0, 0)
    names = [
        [
            (name, wanted - side + value)
            for name, value in system.session.constants.items()
            if abs(side - value) <= 1
        ]
        for side, wanted in zip(sides, size, strict=True)
    ]
    for constants in product(*names):
        other = Experiments(replace(system, constants=constants), clues).accepted(step.candidate)
        if other and other.program.interface.board.size == size:
            return other
    if own.size:
        raise LifeLogicError(
            f"{system.session.file.name} keeps to {own}, and no #const makes that "
            f"{size[0]}x{size[1]}. Drop {option('size')}."
        )
    asked = own._replace(kind=clues.stated.kind or "bounded", size=size)
    return step._replace(program=step.program.changed(board=asked))


def _with_its_horizon(program: Foreign, system: Clingo, rule: Rule) -> Foreign:
    """Finds how many generations an answer set holds, from starts that tend to last."""
    board = program.interface.board.sized((6, 6))
    left, top = max(1, board.columns // 2), max(1, board.rows // 2)
    square = World(board, rule, {cell for cell in Box(left, top, 2, 2).cells() if cell in board})
    horizon = 1
    with suppress(SilentError):
        starts = square, soup_on(board, rule, 0)
        horizon = max(1, *(system.last_generation(program.interface, one) for one in starts))
    return replace(program, system=replace(system, horizon=horizon, keeps_constraints=True))


class _Relations:
    """What the rules say of the relations: which may hold a world, and how."""

    def __init__(self, session: Session, stated: Stated) -> None:
        self.rules, self.stated, self.depends_on = session.rules, stated, session.depends_on
        self._shown = session.shown
        self._uses: dict[Key, list[Compound]] = defaultdict(list)
        for rule in self.rules:
            for atom in *rule.heads, *rule.body:
                self._uses[atom.key].append(atom)

    @cached_property
    def holders(self) -> list[Key]:
        """The relations that may hold the start. Those with a sample, or no rule, come first."""
        keys = [key for key in self._uses if self._templates(key)]
        if self.stated.alive:
            return [key for key in keys if key[0] == self.stated.alive.name][:1]

        def is_given(key: Key) -> bool:
            return bool(self.sample_of(key)) or not self._heads(key)

        def has_time(key: Key) -> bool:
            return self.depends_on(key, key) and any(one.has("T") for one in self._templates(key))

        def oddness(key: Key) -> tuple[bool, bool, bool]:
            return not is_given(key), bool(_NOT_THE_LIVING.search(key[0])), not has_time(key)

        likely = (key for key in keys if is_given(key) or has_time(key) or self._is_chosen(key))
        return sorted(likely, key=oddness)

    def candidates(self, holder: Key) -> Iterator[Candidate]:
        stated = self.stated
        for alive in [stated.alive] if stated.alive else self._templates(holder):
            if stated.next:
                key = next((key for key in self._uses if key[0] == stated.next.name), holder)
                yield from self._variants(Interface(alive=alive, next=stated.next), key, True)
            elif alive.has("T"):
                yield from self._variants(Interface(alive=alive), holder, True)
            else:
                followers = list(self._followers(holder))
                result = self.result_among({key for key, _ in followers})
                for key, after in followers:
                    yield from self._variants(
                        Interface(alive=alive, next=after), key, key == result
                    )

    def result_among(self, followers: set[Key]) -> Key | None:
        """The relation that the program itself gives as its result: the only one that it shows."""
        shown = followers & self._shown
        is_outnamed = any(is_named_as_a_step(name) for name, _ in followers - shown)
        is_named = any(is_named_as_a_step(name) for name, _ in shown)
        return shown.pop() if len(shown) == 1 and (is_named or not is_outnamed) else None

    def unjudged_result(self, step: Accepted) -> Key | None:
        """The program's own result, if that is built on this step and is no step itself."""
        alive = step.candidate.interface.alive
        holder = next((key for key in self.holders if alive and key[0] == alive.name), None)
        if holder is None or step.candidate.is_repeated:
            return None
        result = self.result_among({key for key, _ in self._followers(holder)})
        return result if result and self.depends_on(result, step.candidate.key) else None

    def _followers(self, holder: Key) -> Iterator[tuple[Key, Template]]:
        """The relations that may hold the next world. A chosen one follows by constraints."""
        for key in self._uses:
            follows = self.depends_on(key, holder) or self._is_chosen(key)
            if follows and key != holder and not _NOT_THE_LIVING.search(key[0]):
                has_time = self.depends_on(key, key) or self._is_chosen(key)
                for after in self._templates(key):
                    if has_time or not after.has("T"):
                        yield key, after

    def _variants(self, interface: Interface, key: Key, is_repeated: bool) -> Iterator[Candidate]:
        for variant in interface.variants([self._symbols(key)]):
            yield Candidate(variant, key, is_repeated=is_repeated)

    def _symbols(self, key: Key) -> Symbols:
        words = [text_of(one) for one in self._constants(key) if isinstance(one, str)]
        return self.stated.symbols or ((words[0], words[1]) if len(words) == 2 else BITS)

    def _constants(self, key: Key) -> list[Term]:
        """Those in a relation's atoms that could be symbols."""
        leaves = dict.fromkeys(leaf for atom in self._uses[key] for leaf in _leaves(atom))
        return [leaf for leaf in leaves if isinstance(leaf, str) or leaf in (0, 1)]

    def _templates(self, key: Key) -> list[Template]:
        arguments = (part for atom in self._atoms for part in atom.arguments)
        shapes = dict.fromkeys(shape_of(part) for part in arguments if isinstance(part, Compound))
        cells = [shape for shape in shapes if holes_in(shape) == 2]
        found = templates_for(self._uses[key], cells[:2])
        if len(self._constants(key)) < 2 and not self.stated.symbols:
            found = [one for one in found if not one.has("S")]
        timed = [one for one in found if one.has("T") and may_have_time(one, self._heads(key))]
        # If the heads do not show where the time is, it may be anywhere.
        return [*timed, *(one for one in found if not (timed and one.has("T")))]

    @property
    def _atoms(self) -> Iterator[Compound]:
        return (atom for atoms in self._uses.values() for atom in atoms)

    def _heads(self, key: Key) -> list[Compound]:
        return [head for rule in self.rules for head in rule.heads if head.key == key]

    def _is_chosen(self, key: Key) -> bool:
        return any(rule.is_a_choice and rule.defines(key) for rule in self.rules)

    def sample_of(self, key: Key) -> list[list[int]]:
        """The numbers of each fact, unless the facts are offsets or a whole board."""
        facts = [rule.heads[0] for rule in self.rules if rule.is_a_fact and rule.defines(key)]
        rows = [[leaf for leaf in _leaves(fact) if not isinstance(leaf, str)] for fact in facts]
        is_a_board = len(rows) == 1 and all(map(_is_an_interval, rows[0]))
        numbers = [[_middle(leaf) for leaf in row] for row in rows]
        are_offsets = len(rows) > 3 and all(number <= 1 for row in numbers for number in row)
        return [] if is_a_board or are_offsets or any(len(row) < 2 for row in rows) else numbers

    @property
    def _intervals(self) -> list[Compound]:
        terms = (term for atom in self._atoms for term in subterms(atom))
        return [term for term in terms if isinstance(term, Compound) and _is_an_interval(term)]

    def clues(self, rule: Rule, stated: Stated) -> Clues:
        centres = middle_of(map(self.sample_of, self.holders))
        lengths = [
            high - low + 1
            for low, high in (interval.arguments for interval in self._intervals)
            if isinstance(low, int) and isinstance(high, int)
        ]
        sides = [side for side in dict.fromkeys(lengths) if LEAST_SIDE <= side <= _LARGEST_SIDE]
        return Clues(
            rule, stated, other_sizes=tuple(product(sides[:3], sides[:3])), centres=centres
        )

    @property
    def unset_constants(self) -> list[str]:
        """The words that stand where an interval needs a number."""
        ends = (term for interval in self._intervals for term in subterms(interval.arguments))
        return sorted({term for term in ends if isinstance(term, str)})

    def doubt(self, step: Accepted) -> str:
        """Facts such as dead(1,1,0), beside the sample that is set aside, would spoil any start."""
        derived = {head.key for rule in self.rules if not rule.is_a_fact for head in rule.heads}
        alive = step.candidate.interface.alive
        others = [key for key in derived if alive and key[0] != alive.name and self.sample_of(key)]
        if others and not step.behaviour.is_regular:
            return f"it lists facts for {others[0][0]} too, which may belong to its start"
        return ""


def _is_an_interval(term: Term) -> bool:
    return isinstance(term, Compound) and term.name == ".."


def _leaves(term: Term) -> Iterator[Term]:
    """The numbers, words, sums and intervals of a term."""
    if isinstance(term, Compound) and term.name not in ("..", "+"):
        for argument in term.arguments:
            yield from _leaves(argument)
    else:
        yield term


def _middle(term: Term) -> int:
    """A number, or the middle of an interval. A sum, or a negative number, counts as 0."""
    if isinstance(term, Compound) and _is_an_interval(term):
        return sum(map(_middle, term.arguments)) // 2
    return term if isinstance(term, int) else 0
