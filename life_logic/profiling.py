"""What each clause of a program costs on pyDatalog.

pyDatalog runs other clauses than the written ones: a copy for each mode, the queries of a
recursion's rounds, and helpers for aggregates and for Prolog's control. Each keeps a place in the
text, which leads back to the written clause, and that is charged with its counts.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from html import escape
from typing import Any

from life_logic.automaton import Automaton
from life_logic.datalog.effort import check_effort, check_range
from life_logic.datalog.fixpoint import KNOWN, VALUE, WANTED
from life_logic.datalog.linking import LinkedProgram
from life_logic.datalog.meter import Meter
from life_logic.datalog.model import Model
from life_logic.datalog.order import NEW, bound_by
from life_logic.datalog.translate import Translation
from life_logic.engines.datalog import DatalogEngine
from life_logic.errors import Place
from life_logic.language.clauses import Atom, Clause, Goal, variables
from life_logic.language.program import clauses_in
from life_logic.language.terms import MADE_UP, NOWHERE, UNBOUND
from life_logic.progress import report_generations
from life_logic.render import html
from life_logic.render.layout import table
from life_logic.wording import counted
from life_logic.world import World

_HEADINGS = ("steps", "share", "calls", "answers")
_BAR = "background:linear-gradient(to left,#e8a33d66 {0},transparent {0})"
_LEFT = "text-align:left;vertical-align:top"
_RIGHT = "text-align:right;vertical-align:top"


@dataclass(frozen=True)
class GoalOrder:
    """The order in which goals ran, for one way of calling their clause."""

    given: tuple[str, ...]
    """The variables that the caller had bound."""
    goals: tuple[str, ...]
    within: str = ""
    """The part of the clause that holds these goals, such as a count; empty for the whole."""

    def __str__(self) -> str:
        part = f"in {_on_one_line(self.within)}, " if self.within else ""
        given = ", ".join(self.given) or "nothing"
        return f"{part}given {given}: {', '.join(map(_on_one_line, self.goals))}"

    def as_json(self) -> dict[str, Any]:
        return {"given": list(self.given), "goals": list(self.goals), "within": self.within}


@dataclass(frozen=True)
class ClauseCost:
    file: str
    line: int
    last_line: int
    clause: str
    calls: int
    """How often it was started. A call that was made before is answered from a table."""
    answers: int
    """How many new answers it gave to those calls."""
    steps: int
    """Its own steps, without those of the clauses that it calls."""
    orders: tuple[GoalOrder, ...]
    is_library: bool = False

    def as_json(self) -> dict[str, Any]:
        return {
            "file": self.file,
            "line": self.line,
            "last_line": self.last_line,
            "clause": self.clause,
            "library": self.is_library,
            "calls": self.calls,
            "answers": self.answers,
            "steps": self.steps,
            "orders": [order.as_json() for order in self.orders],
        }


@dataclass(frozen=True, repr=False)
class Profile:
    program: str
    generations: int
    steps: int
    clauses: tuple[ClauseCost, ...]
    """The dearest first. Their steps add up to `steps`."""
    world: World = field(compare=False)
    """The world after the last generation."""

    def as_json(self) -> dict[str, Any]:
        return {
            "program": self.program,
            "generations": self.generations,
            "population": self.world.population,
            "steps": self.steps,
            "clauses": [cost.as_json() for cost in self.clauses],
        }

    def __repr__(self) -> str:
        return f"<Profile of {self._title}>"

    def __str__(self) -> str:
        figures = [_HEADINGS, *map(self._figures, self.clauses)]
        widths = [max(map(len, column)) for column in zip(*figures, strict=True)]
        heading, *rows = ("  ".join(map(str.rjust, row, widths)) for row in figures)
        lines = [self._title, "", f"{heading}  clause"]
        for row, cost in zip(rows, self.clauses, strict=True):
            lines.append(f"{row}  {cost.file}:{cost.line}  {_on_one_line(cost.clause)}")
            lines += [f"{' ' * len(row)}    {order}" for order in cost.orders]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        headings = "".join(f'<th style="{_RIGHT}">{heading}</th>' for heading in _HEADINGS)
        rows = "".join(map(self._html_row, self.clauses))
        return (
            f'<table><caption style="{_LEFT}">{escape(self._title)}</caption>'
            f'<tr>{headings}<th style="{_LEFT}">clause</th></tr>{rows}</table>'
        )

    @property
    def _title(self) -> str:
        steps, generations = counted(self.steps, "step"), counted(self.generations, "generation")
        return f"{self.program}: {steps} in {generations}"

    def _share(self, cost: ClauseCost) -> str:
        return f"{cost.steps / max(1, self.steps):.0%}"

    def _figures(self, cost: ClauseCost) -> tuple[str, ...]:
        return f"{cost.steps:,}", self._share(cost), f"{cost.calls:,}", f"{cost.answers:,}"

    def _html_row(self, cost: ClauseCost) -> str:
        steps, *others = self._figures(cost)
        cells = f'<td style="{_RIGHT};{_BAR.format(self._share(cost))}">{steps}</td>'
        cells += "".join(f'<td style="{_RIGHT}">{figure}</td>' for figure in others)
        remarks = [f"{cost.file}:{cost.line}", *map(str, cost.orders)]
        clause = html.tree(cost.clause, remarks, branches=(), is_open=True)
        return f'<tr>{cells}<td style="{_LEFT}">{clause}</td></tr>'


class Profiles(list[Profile]):
    """Several programs' profiles of the same run."""

    def __str__(self) -> str:
        return "\n\n".join([self._summary(), *map(str, self)])

    def _repr_html_(self) -> str:
        tables = "".join(f"<div>{one._repr_html_()}</div>" for one in self)
        return (
            f"<pre>{escape(self._summary())}</pre>"
            f'<div style="display:flex;flex-wrap:wrap;gap:2em">{tables}</div>'
        )

    def _summary(self) -> str:
        """A column for each program."""
        first = self[0]
        dearest = [one.clauses[0] for one in self]
        rows = [
            ["", *(one.program for one in self)],
            ["steps", *(f"{one.steps:,}" for one in self)],
            ["against the first", *(f"{one.steps / first.steps:.2f}" for one in self)],
            ["dearest clause", *(f"{cost.file}:{cost.line}" for cost in dearest)],
            ["population", *(f"{one.world.population:,}" for one in self)],
        ]
        others = [one.program for one in self if one.world.states != first.world.states]
        notes = [f"{program} ends with other cells than {first.program}." for program in others]
        return "\n".join([table(rows), *notes])


def _on_one_line(text: str) -> str:
    return " ".join(line.strip() for line in text.splitlines())


@dataclass(frozen=True)
class _Metered:
    """What the Datalog engine needs of an automaton."""

    metered: Model
    memory: int

    def model(self) -> Model:
        return self.metered


def measure(world: World, automaton: Automaton, generations: int) -> Profile:
    """The cost of so many generations. Every one is computed, even in a cycle."""
    meter, linked = Meter(), automaton.linked
    check_range(linked, linked.goal)
    model = Model(linked, automaton.model().reach, meter)
    engine = DatalogEngine(_Metered(model, automaton.memory))
    for done in range(generations):
        check_effort(linked, linked.goal, world, "Profile a smaller pattern, or a smaller board.")
        world = engine.advance(world)
        report_generations(done + 1)

    own, library = _written_clauses(linked)
    translations = _by_written_clause(model.solver.translations, [*own, *library], linked)
    costs = [_cost(clause, translations[clause.place], meter) for clause in (*own, *library)]
    # The program's own rules are all listed, since it is worth knowing that one never ran.
    own_costs, library_costs = costs[: len(own)], costs[len(own) :]
    listed = [c for c, clause in zip(own_costs, own, strict=True) if c.steps or not clause.is_fact]
    listed += [replace(cost, is_library=True) for cost in library_costs if cost.steps]
    dearest_first = tuple(sorted(listed, key=lambda cost: -cost.steps))
    return Profile(automaton.program.source, generations, meter.steps, dearest_first, world)


def _written_clauses(linked: LinkedProgram) -> tuple[list[Clause], list[Clause]]:
    """The clauses of the program's text, and those of the library's."""
    library = linked.relations.library
    assert library
    return (
        [clause for clause in clauses_in(linked.program) if MADE_UP not in clause.head.name],
        [clause for group in library.written.values() for clause in group],
    )


def _by_written_clause(
    translations: Sequence[Translation], written: Sequence[Clause], linked: LinkedProgram
) -> dict[Place, list[Translation]]:
    """The translations, under the place of the clause that each came from."""

    def position(place: Place) -> tuple[str, int, int]:
        return place.source, place.line, place.column

    starts = sorted((clause.place for clause in written), key=position)
    found = defaultdict(list)
    for translation in translations:
        place = translation.source.place
        if place == NOWHERE:  # a plain query, such as next_alive(Cell), goes with what it asks for
            (asked,) = translation.source.body
            assert isinstance(asked, Atom)
            place = linked.relations.flat[asked.name][0].place
        start = starts[bisect_right(starts, position(place), key=position) - 1]
        found[start].append(translation)
    return found


def _cost(clause: Clause, translations: Sequence[Translation], meter: Meter) -> ClauseCost:
    calls = answers = steps = 0
    orders: dict[GoalOrder, None] = {}
    for translation in translations:
        source, first = translation.source, meter.counts_of(translation.clauses[0])
        steps += sum(meter.counts_of(one).steps for one in translation.clauses)
        # A copy covers the same text as the clause. A helper covers a part of it, or none.
        is_copy = (source.place, source.last_line) == (clause.place, clause.last_line)
        if is_copy:
            calls += first.calls
            answering = [one for one in translation.clauses if one.head.name == translation.name]
            answers += sum(meter.counts_of(one).answers for one in answering)
        is_part = MADE_UP in source.head.name or source.head.name.endswith(VALUE)
        if first.calls and (is_copy or is_part):
            order = _order(translation, within="" if is_copy else source.prolog)
            if order.goals:
                orders[order] = None
    place = clause.place
    in_order = tuple(sorted(orders, key=lambda order: order.within))
    return ClauseCost(
        place.source, place.line, clause.last_line, str(clause), calls, answers, steps, in_order
    )


def _order(translation: Translation, within: str) -> GoalOrder:
    source = translation.source
    bound = bound_by(source, translation.mode)
    given = [one.name for one in variables(source.head) if one in bound and MADE_UP not in one.name]
    goals = [_goal_text(goal) for goal in translation.order if not _is_bookkeeping(goal)]
    return GoalOrder(tuple(given), tuple(goals), within)


def _is_bookkeeping(goal: Goal) -> bool:
    """Whether a goal was generated to drive a recursion or to tell a count's cases apart."""
    if isinstance(goal, Atom):
        return WANTED in goal.name or goal.name.endswith(VALUE)
    is_made_up = goal.right == UNBOUND or any(MADE_UP in one.name for one in variables(goal))
    return is_made_up and not goal.spelling


def _goal_text(goal: Goal) -> str:
    if isinstance(goal, Atom) and goal.name.endswith(NEW):
        return f"new {replace(goal, name=goal.name.removesuffix(NEW))}"
    if isinstance(goal, Atom):
        return str(replace(goal, name=goal.name.removesuffix(KNOWN)))
    return str(goal)
