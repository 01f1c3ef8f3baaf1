"""Translates the clauses in force into an answer set program for one generation."""

from collections.abc import Iterator, Mapping
from textwrap import fill
from typing import cast

from life_logic.automaton import Automaton
from life_logic.datalog.linking import Facts, LinkedProgram
from life_logic.datalog.model import facts_of
from life_logic.errors import Diagnostic, LifeLogicError
from life_logic.exports.clingo_numbers import LARGEST, as_clingo_computes, check_numbers
from life_logic.exports.names import Names, comment, plain_names, variable_names
from life_logic.language.check.relations import Relations
from life_logic.language.check.scope import Scope
from life_logic.language.clauses import Aggregate, Atom, Clause, Goal, atoms
from life_logic.language.flatten import FreshVariables
from life_logic.language.sorts import ENDLESS, Number
from life_logic.language.terms import (
    Arithmetic,
    Between,
    Range,
    Term,
    Value,
    Variable,
    as_written,
    ends_of,
)
from life_logic.language.vocabulary import library_names, vocabulary
from life_logic.world import Cell, World

_SIGNS = {"quotient": "/", "rem": "\\"}
_FOLDS = {"len_": "#count", "sum_": "#sum", "min_": "#min", "max_": "#max"}


def export(world: World, automaton: Automaton) -> str:
    """The clauses in force and this world's cells. The one answer set shows what is next."""
    model = automaton.model()  # refuses what cannot run
    linked, relations = model.linked, model.linked.relations
    used = relations.used_by([linked.goal, "cell", "alive", "was_alive"])
    ordered = [name for name in (*relations.flat, *relations.signatures) if name in used]
    helpers = [f"{name}_{role}#" for name in ordered for role in ("asked", "case")]
    # A program's own relation keeps its name where a helper of the library has that name too.
    own_names = set(map(as_written, linked.own.flat)) - vocabulary(linked.own.dimensions).keys()
    hidden = own_names & library_names()
    names = plain_names(dict.fromkeys([*ordered, *helpers, "in_play#"]), ["not"], hidden)
    axes = ("Column", "Row", "Layer")[: linked.own.dimensions]
    cells = {name: rows for name, rows in facts_of(world, linked).items() if name in used}
    writer = _ClauseWriter(relations, names, _last_times(relations, used))
    check_numbers(linked, world, model.reach)
    sections = [
        comment(
            f"Translated by life-logic from {linked.program.source}.\nBoard: {world.board}. "
            f"Grid: {world.rule.grid}. A cell is ({', '.join(axes)}). "
            "To get the next generation:\n\n"
            "    clingo FILE"
        )
    ]
    source = ""
    for name in filter(used.__contains__, relations.flat):
        first = relations.written[name][0]
        if first.place.source != source:
            sections.append(comment(f"==== {(source := first.place.source)} ===="))
        rules = [rule for clause in relations.flat[name] for rule in writer.rules(clause)]
        sections.append("\n".join([comment(first.comment), *rules]).strip())
    sections += [
        "% ==== Facts from the rule, the board and the world ====",
        *_facts(linked, cells, used, names),
    ]
    shown = "cell(Cell)" if world.board.finite else f"{names['in_play#']}(Cell)"
    if world.board.traits.endless:
        shown += ", cell(Cell)"
    if not world.board.finite:
        sections.append(
            f"% Only a finite part of the {world.board.kind} is in play. A fate is shown if all "
            "that it depends on is.\n"
            + _near_life("near_life", 2 * model.reach, cells, linked, names)
            + _near_life("in_play#", model.reach, cells, linked, names).rstrip()
        )
    sections.append(f"#show.\n#show {model.goal} : {model.goal}, {shown}.\n")
    return "\n\n".join(sections)


def _facts(
    linked: LinkedProgram, cells: Facts, used: set[str], names: Mapping[str, str]
) -> Iterator[str]:
    facts = {name: sorted(rows, key=_reading_key) for name, rows in cells.items()}
    for name, signature in linked.relations.signatures.items():
        if name in used and name not in linked.relations.flat:
            rows = facts.get(name) or linked.facts.get(name, ())
            text = " ".join(f"{_atom(names[name], row, {}).replace(' ', '')}." for row in rows)
            lines = fill(text, 100, break_on_hyphens=False)
            yield lines or f"#defined {names[name]}/{len(signature)}."


def _reading_key(row: tuple[Value, ...]) -> tuple[Value, ...]:
    return *row[1:], *cast(Cell, row[0])[::-1]


def _near_life(
    name: str, distance: int, cells: Facts, linked: LinkedProgram, names: Mapping[str, str]
) -> str:
    """Rules that make a relation hold within some distance of each cell that has a fact."""
    axes = list(zip("CRL"[: linked.own.dimensions], "XYZ", strict=False))
    sums = [f"{part} + {step}" for part, step in axes]
    if linked.board.traits.glued:  # a tube; the laps keep the remainder from being negative
        for axis, side in enumerate(linked.board.size):
            if side:
                sums[axis] = f"({sums[axis]} + {distance * side - 1}) \\ {side} + 1"
    moved = ", ".join(sums)
    spans = ", ".join(f"{step} = -{distance}..{distance}" for _, step in axes)
    cell, rules = f"({', '.join(part for part, _ in axes)})", []
    for given in cells:
        arguments = cell if len(linked.relations.signatures[given]) == 1 else f"{cell}, _"
        rules.append(f"{names[name]}(({moved})) :- {names[given]}({arguments}), {spans}.\n")
    return "".join(rules)


def _last_times(relations: Relations, used: set[str]) -> dict[str, int]:
    """The last time asked of each relation that recurses over time, to keep grounding finite."""
    last: dict[str, int] = {}
    for stratum in relations.strata:
        moments = []
        for name in sorted(used.difference(stratum.names)):
            for clause in relations.flat.get(name, ()):
                for atom in atoms(clause.body):
                    if clock := stratum.clocks.get(atom.name):
                        scope = relations.scope_of(clause)
                        time = scope.sort_of(atom.arguments[clock.position])
                        if not isinstance(time, Number) or time.most >= ENDLESS:
                            cause = "clingo would never finish: this asks about any time at all"
                            raise LifeLogicError(
                                str(Diagnostic(atom.place, cause, "Give it a last one."))
                            )
                        moments.append(time.most + clock.shift)
        if moments:
            last |= {
                name: min(max(moments) - clock.shift, LARGEST)
                for name, clock in stratum.clocks.items()
            }
    return last


class _ClauseWriter:
    """Translates flat clauses into clingo rules."""

    def __init__(
        self, relations: Relations, names: Mapping[str, str], last_times: Mapping[str, int]
    ) -> None:
        """`names` has each relation's name, and those of its helpers NAME_asked# and NAME_case#."""
        self._relations, self._names, self._last_times = relations, names, last_times

    def rules(self, clause: Clause) -> Iterator[str]:
        """Yields the clause's rules. Inputs are bound by `_asked` rules, as with magic sets."""
        relations, head = self._relations, clause.head
        scope = relations.scope_of(clause)
        fresh = FreshVariables([head, *clause.body], "X")
        names = variable_names(clause, fresh)
        guard = [self._asked(head, names)] if head.name in relations.inputs else []
        body = list(guard)
        for goal in clause.body:
            if isinstance(goal, Atom) and goal.name in relations.inputs:
                yield _rule(self._asked(goal, names), body)
            body.append(self._goal(goal, names, scope, fresh))
        if head.name in self._last_times:
            time = head.arguments[relations.stratum_of[head.name].clocks[head.name].position]
            body.append(f"{_term(time, names)} <= {self._last_times[head.name]}")
        if clause.aggregate:
            yield from self._aggregate(head, clause.aggregate, guard, body, names, fresh)
        else:
            yield _rule(_atom(self._names[head.name], head.arguments, names), body)

    def _aggregate(
        self,
        head: Atom,
        aggregate: Aggregate,
        guard: list[str],
        body: list[str],
        names: Names,
        fresh: FreshVariables,
    ) -> Iterator[str]:
        case, counted, total = self._names[f"{head.name}_case#"], aggregate.counted, fresh()
        one = _atom(case, (*head.arguments, *counted), names)
        blank = Variable("_")  # clingo's own, even if the clause has a variable of that name
        some = _atom(case, (*head.arguments, *[blank] * len(counted)), {**names, blank: "_"})
        items = ", ".join(names[variable] for variable in counted)
        yield _rule(one, body)
        yield _rule(
            _atom(self._names[head.name], (*head.arguments, total), names),
            [
                *(guard if aggregate.may_be_zero else [some]),
                f"{total.name} = {_FOLDS[aggregate.kind]} {{ {items} : {one} }}",
            ],
        )

    def _asked(self, atom: Atom, names: Names) -> str:
        inputs = tuple(atom.arguments[i] for i in sorted(self._relations.inputs[atom.name]))
        return _atom(self._names[f"{atom.name}_asked#"], inputs, names)

    def _goal(self, goal: Goal, names: Names, scope: Scope, fresh: FreshVariables) -> str:
        if isinstance(goal, Atom):
            call = _atom(self._names[goal.name], goal.arguments, names)
            return f"not {call}" if goal.negated else call
        left, right = _term(goal.left, names), goal.right
        if not goal.operator.endswith("in"):
            return f"{left} {goal.operator.replace('==', '=')} {_term(right, names)}"
        if isinstance(right, Range | Between):
            low, high = (_term(end, names, nested=True) for end in ends_of(right))
            if goal.operator == "in":
                return f"{left} = {low}..{high}"
            return f"#count {{ 0 : {low} <= {left}, {left} <= {high} }} = 0"
        parts = []
        if not isinstance(right, tuple):  # a variable that holds a list
            sort = scope.sort_of(right)
            items = tuple(fresh() for _ in (sort if isinstance(sort, tuple) else ()))
            parts, right = [f"{_term(items, names)} = {_term(right, names)}"], items
        choices = [_term(choice, names) for choice in right]
        if goal.operator == "in":
            return ", ".join([*parts, f"{left} = ({'; '.join(choices)})"])
        return ", ".join([*parts, *(f"{left} != {choice}" for choice in choices)])


def _atom(name: str, arguments: tuple[Term, ...], names: Names) -> str:
    listed = ", ".join(_term(argument, names) for argument in arguments)
    return f"{name}({listed})" if arguments else name


def _rule(head: str, body: list[str]) -> str:
    return f"{head} :- {', '.join(body)}." if body else f"{head}."


def _term(term: Term, names: Names, nested: bool = False) -> str:
    match term:
        case Variable():
            return names.get(term, term.name)
        case (only,):
            return f"({_term(only, names)},)"
        case tuple():
            return f"({', '.join(_term(item, names) for item in term)})"
        case Arithmetic():
            term = as_clingo_computes(term)
            left, right = (_term(side, names, nested=True) for side in (term.left, term.right))
            if term.operator == "distance":
                return f"|{left} - {right}|"
            text = f"{left} {_SIGNS.get(term.operator, term.operator)} {right}"
            return f"({text})" if nested else text
        case str():
            return '"{}"'.format(term.replace("\\", "\\\\").replace('"', '\\"'))
    return f"({term})" if nested and str(term).startswith("-") else str(term)
