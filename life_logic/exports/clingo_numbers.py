"""Refuses an export that would overflow clingo's 32-bit integers, which wrap round silently.

For most programs, the bounds from their sorts and this world's extent rule overflow out. For the
rest, the clauses are evaluated on this world, and every number is checked.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any

from life_logic import limits
from life_logic.datalog.linking import LinkedProgram
from life_logic.datalog.model import facts_of
from life_logic.datalog.order import Mode, Step, bound_by
from life_logic.errors import Diagnostic, LimitError, Place
from life_logic.language.built_in import is_built_in
from life_logic.language.check.scope import Scope, inferred
from life_logic.language.clauses import Aggregate, Clause, Comparison, Goal, subterms
from life_logic.language.program import rule_file_of
from life_logic.language.sorts import Number, Sort
from life_logic.language.tables.rule_file import RuleFile
from life_logic.language.tables.table import RuleTable
from life_logic.language.terms import Arithmetic, Term
from life_logic.transition.evaluator import Evaluator
from life_logic.transition.symbolic import YES, Bindings, Possibility, Row, value_of
from life_logic.world import World
from life_logic.world.bit_planes import footprint

LARGEST = 2**31 - 1


class _Overflow(Exception):
    pass


def _too_large(place: Place, what: str) -> str:
    cause = f"{what} is too large for clingo, whose numbers have 32 bits"
    return str(Diagnostic(place, cause, "Use smaller numbers, or export to Prolog."))


def as_clingo_computes(term: Arithmetic) -> Arithmetic:
    """Rewrites %, //, min and max, since clingo divides towards 0 and has no binary min or max."""
    left, right = term.left, term.right
    if term.operator in ("%", "//"):
        modulo = Arithmetic("rem", Arithmetic("+", Arithmetic("rem", left, right), right), right)
        if term.operator == "%":
            return modulo
        return Arithmetic("quotient", Arithmetic("-", left, modulo), right)
    if term.operator in ("min", "max"):
        both, gap = Arithmetic("+", left, right), Arithmetic("distance", left, right)
        doubled = Arithmetic("+" if term.operator == "max" else "-", both, gap)
        return Arithmetic("quotient", doubled, 2)
    return term


def check_numbers(linked: LinkedProgram, world: World, reach: int) -> None:
    """Raise LimitError if clingo would overflow on this program and world."""
    farthest = max((abs(part) for cell in footprint(world) for part in cell), default=0)
    if farthest > LARGEST // 2:
        raise LimitError("These cells are too far out for clingo, whose numbers have 32 bits.")
    clauses = linked.own.clauses_of(linked.own.used_by([linked.goal]))
    for goal in (goal for clause in clauses for goal in (clause.head, *clause.body)):
        for term in subterms(goal):
            if isinstance(term, int) and abs(term) > LARGEST:
                raise LimitError(_too_large(goal.place, str(term)))
    if file := rule_file_of(linked.program):
        _check_choices(file)
        return
    # A leaning board's columns run past its width, and a step leads past the cells in play.
    extent = farthest + 2 * reach + sum(world.board.size) + 1
    if is_built_in(linked.program) or _are_bounded(clauses, linked, extent):
        return
    _OverflowFinder(linked, world, reach).check()


def _check_choices(file: RuleFile) -> None:
    """A table's only large numbers are its choices, which have a digit for each bound variable."""
    for line in file.body.lines if isinstance(file.body, RuleTable) else ():
        bound = {entry.variable for entry in (line.centre, *line.neighbours)} - {None}
        if file.body.states ** len(bound) > LARGEST:
            what = "the number that holds this line's bound variables"
            raise LimitError(_too_large(line.row.place(), what))


def _steps_in(goal: Goal) -> Iterator[Arithmetic]:
    """Yields each arithmetic operation that clingo carries out for the goal, perhaps repeatedly."""
    for term in subterms(goal):
        if isinstance(term, Arithmetic):
            stand_in = as_clingo_computes(term)
            yield from _down_to(stand_in, (term.left, term.right))


def _down_to(term: Term, operands: tuple[Term, Term]) -> Iterator[Arithmetic]:
    if isinstance(term, Arithmetic) and term not in operands:
        yield term
        yield from _down_to(term.left, operands)
        yield from _down_to(term.right, operands)


def _are_bounded(clauses: list[Clause], linked: LinkedProgram, extent: int) -> bool:
    """Whether the sorts show that every number fits, if no cell is further out than the extent."""

    def in_this_world(sort: Sort) -> Sort:
        if isinstance(sort, tuple):
            return tuple(map(in_this_world, sort))
        is_coordinate = isinstance(sort, Number) and sort.is_coordinate
        return Number(-extent, extent, is_coordinate=True) if is_coordinate else sort

    own = linked.own
    given = {
        name: tuple(map(in_this_world, sorts))
        for name, sorts in own.signatures.items()
        if name not in own.flat
    }
    signatures, faults = inferred(clauses, given, own.inputs)
    if faults or any(clause.head.name not in signatures for clause in clauses):
        return False
    for clause in clauses:
        sorts = signatures[clause.head.name]
        scope = Scope(clause, {i: sorts[i] for i in own.inputs.get(clause.head.name, ())})
        for goal in clause.body:
            # Check before learning from the goal, since an overflow could make its own test wrong.
            if not all(_fits(scope.sort_of(step)) for step in _steps_in(goal)):
                return False
            scope.learn(goal, signatures)
        if clause.aggregate and not _fits(sorts[-1]):
            return False
    return True


def _fits(sort: Sort) -> bool:
    return not isinstance(sort, Number) or max(-sort.least, sort.most) <= LARGEST


class _OverflowFinder(Evaluator[Possibility]):
    """Derives the next generation, and stops at the first number that is too large."""

    def __init__(self, linked: LinkedProgram, world: World, reach: int) -> None:
        facts = dict(facts_of(world, linked))
        in_play = set() if world.board.finite else world.board.around(footprint(world), 2 * reach)
        facts["near_life"] = [(cell,) for cell in in_play]
        given = {name: partial(_rows_like, _by_cell(rows)) for name, rows in facts.items()}
        allowed = limits.STEPS_BASE + limits.STEPS_PER_CELL * (world.board.area or len(in_play))
        super().__init__(linked, YES, given, min(allowed, limits.STEPS_MOST))
        self._plans: dict[tuple[int, Mode], list[Step]] = {}

    def check(self) -> None:
        goal = self.linked.goal
        try:
            self.table(goal, (None,) * len(self._relations.signatures[goal]))
        except _Overflow as number:
            raise LimitError(_too_large(self.place, f"{number}, which comes up here,")) from None
        except (LimitError, RecursionError):
            cause = "it takes too long to tell whether these numbers fit into clingo's 32 bits"
            raise LimitError(
                str(Diagnostic(self.place, cause, "Export a smaller world."))
            ) from None

    def _plan(self, clause: Clause, mode: Mode) -> list[Step]:
        """Plans the body without implied goals, since clingo tries the cells they would skip."""
        if clause.head.name not in self.linked.own.flat:
            return super()._plan(clause, mode)
        if (id(clause), mode) not in self._plans:
            self._plans[id(clause), mode] = self.ordering.ordered(
                clause.body, bound_by(clause, mode)
            )
        return self._plans[id(clause), mode]

    def _ways(
        self, goal: Goal, mode: Mode, bindings: Bindings, needs_all: bool
    ) -> Iterator[tuple[Bindings, Possibility]]:
        for step in _steps_in(goal) if isinstance(goal, Comparison) else ():
            self._look_at(value_of(step, bindings))
        return super()._ways(goal, mode, bindings, needs_all)

    def _totals(
        self, aggregate: Aggregate, items: Mapping[Row, Possibility]
    ) -> dict[Any, Possibility]:
        if aggregate.kind == "sum_":  # clingo may add them in any order
            self._look_at(sum(item[0] for item in items if item[0] > 0))
            self._look_at(sum(item[0] for item in items if item[0] < 0))
        return super()._totals(aggregate, items)

    def _look_at(self, number: int) -> None:
        if abs(number) > LARGEST:
            raise _Overflow(number)


def _by_cell(rows: Iterable[Row]) -> dict[Any, list[Row]]:
    """Indexes the rows by cell. The key None gives all rows."""
    index: dict[Any, list[Row]] = {None: list(rows)}
    for row in index[None]:
        index.setdefault(row[0], []).append(row)
    return index


def _rows_like(index: Mapping[Any, list[Row]], pattern: Row) -> dict[Row, Possibility]:
    return dict.fromkeys(index.get(pattern[0], ()), YES)
