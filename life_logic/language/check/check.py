"""The checker: every relation must be defined, used correctly and possible to evaluate, and no
clause may have a form that pyDatalog gets wrong.
"""

import builtins
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from typing import NamedTuple

from life_logic import limits
from life_logic.errors import Diagnostic, TextError, did_you_mean
from life_logic.language.check.bags import bound_total_faults, counting_proofs
from life_logic.language.check.names import resolved
from life_logic.language.check.relations import Relations, looks_back
from life_logic.language.check.scope import Scope, inferred
from life_logic.language.check.strata import Stratum, calls_of, components, reachable, stratum_of
from life_logic.language.clauses import Atom, Clause, Comparison, Goal, atoms, subterms, variables
from life_logic.language.flatten import flat_clause
from life_logic.language.modes import binding_faults, inputs_of
from life_logic.language.sorts import CELL, Number, Signature
from life_logic.language.terms import (
    MADE_UP,
    PROLOG_PRINTER,
    Arithmetic,
    Lookup,
    Variable,
    as_written,
    term_text,
)
from life_logic.language.vocabulary import goal_among, goal_signature
from life_logic.wording import counted, worded

_Groups = dict[str, tuple[Clause, ...]]


_RESERVED = {"ask", "concat", "rank", "running_sum", *dir(builtins)}
_NAME = re.compile(r"[a-z][A-Za-z0-9_]*(?<!_)")
# pyDatalog's parser turns these texts into something else.
_MISREAD_TEXT = ("True", "False", "??")


class _Use(NamedTuple):
    arity: int
    is_aggregate: bool


def checked(
    clauses: Sequence[Clause],
    given: Mapping[str, Signature],
    earlier: Sequence[Diagnostic] = (),
    given_aggregates: Set[str] = frozenset(),
) -> Relations:
    """Check clauses. Raises `TextError` with every diagnostic, the `earlier` ones included."""
    relations = _checked(resolved(clauses, given), given, earlier, given_aggregates)
    _check_memory(relations)
    if faults := list(bound_total_faults(relations)):
        raise TextError(*faults)
    if recounted := counting_proofs(relations):
        # Keep the signature of a relation that its copy replaced, for queries and exports.
        signatures = relations.signatures
        relations = _checked(recounted, given, (), given_aggregates)
        relations = replace(relations, signatures={**signatures, **relations.signatures})
    return replace(relations, stated=tuple(clauses))


def checked_library(
    clauses: Sequence[Clause], given: Mapping[str, Signature], earlier: Sequence[Diagnostic]
) -> Relations:
    """Check the library's rule files, whose names are never qualified. Raises `TextError`."""
    return _checked(clauses, given, earlier, frozenset())


def _checked(
    clauses: Sequence[Clause],
    given: Mapping[str, Signature],
    earlier: Sequence[Diagnostic],
    given_aggregates: Set[str],
) -> Relations:
    written: _Groups = {}
    for clause in clauses:
        written[clause.head.name] = (*written.get(clause.head.name, ()), clause)
    flat = {name: tuple(map(flat_clause, group)) for name, group in written.items()}
    calls = calls_of(flat)
    groups = components(calls)
    cycles = [group for group in groups if len(group) > 1 or group[0] in calls[group[0]]]
    recursive = {name for cycle in cycles for name in cycle}
    strata = [stratum_of(cycle, flat) for cycle in cycles]
    for stratum in strata:
        if isinstance(stratum, Stratum) and stratum.clocks:
            for name in stratum.names:
                written[name] = tuple(_asking_for_one_time(one, stratum) for one in written[name])
                flat[name] = tuple(map(flat_clause, written[name]))
    inputs = inputs_of(flat)
    if (goal := goal_among(written)) in inputs:
        written[goal] = tuple(map(_asked_of_each_cell, written[goal]))
        flat[goal] = tuple(map(flat_clause, written[goal]))
        inputs = inputs_of(flat, goal)

    uses = {name: _use_of(group[0]) for name, group in flat.items()}
    uses |= {name: _Use(len(sorts), name in given_aggregates) for name, sorts in given.items()}
    faults, sound = [*earlier, *_depth_faults(groups, calls, flat)], []
    for name in (name for group in groups for name in group):
        for position, (clause, simple) in enumerate(zip(written[name], flat[name], strict=True)):
            found = [
                *_clause_faults(clause, name in recursive),
                *binding_faults(simple, flat, inputs),
                *_definition_faults(clause, written[name][0] if position else None),
                *_use_faults(simple.body, uses, earlier),
            ]
            faults += found
            if not found:
                sound.append(simple)
    signatures, misuses = inferred(sound, given, inputs)
    faults += misuses
    faults += [refusal for refusal in strata if isinstance(refusal, Diagnostic)]
    faults = faults or list(_baseless_faults(cycles, flat, signatures.keys(), inputs.keys()))
    if faults:
        raise TextError(
            *sorted(dict.fromkeys(faults), key=lambda f: (f.place.line, f.place.column))
        )
    return Relations(
        written, flat, signatures, inputs, tuple(s for s in strata if isinstance(s, Stratum))
    )


def _asked_of_each_cell(clause: Clause) -> Clause:
    """Add cell(Cell) to a clause of the goal, which in Prolog may expect its cell bound."""
    if len(clause.head.arguments) != len(goal_signature(clause.head.name, CELL)):
        return clause
    on_board = Atom("cell", clause.head.arguments[:1], place=clause.place)
    return replace(clause, body=(on_board, *clause.body))


def _asking_for_one_time(clause: Clause, stratum: Stratum) -> Clause:
    """Require the time argument to be bound in a Prolog clause's recursive calls.

    In Prolog, a table for all times would still be incomplete when it is negated or counted.
    """

    def with_its_time(goal: Goal) -> Goal:
        if not isinstance(goal, Atom) or goal.name not in stratum.clocks or MADE_UP in goal.name:
            return goal
        time = goal.arguments[stratum.clocks[goal.name].position]
        why = "SWI-Prolog can follow this recursion only for one time after another"
        needs = (*goal.control.needs, *variables(time))
        return replace(goal, control=replace(goal.control, needs=needs, why=why))

    return replace(clause, body=tuple(map(with_its_time, clause.body))) if clause.prolog else clause


def _use_of(clause: Clause) -> _Use:
    return _Use(clause.arity, clause.aggregate is not None)


def _definition_faults(clause: Clause, first: Clause | None) -> Iterator[Diagnostic]:
    name = as_written(clause.head.name)
    if first and (clause.aggregate or first.aggregate):
        cause = (
            f"{name} is already defined at line {first.place.line}; clauses of an aggregate do "
            "not add up"
        )
        yield Diagnostic(
            clause.place, cause, "Gather the cases in one relation, and aggregate over that."
        )
    elif first and _use_of(clause) != _use_of(first):
        cause = f"{name} has {counted(first.arity, 'argument')} at line {first.place.line}"
        yield Diagnostic(clause.place, cause, "Use as many here, or another name.")


def _use_faults(
    goals: Iterable[Goal], uses: Mapping[str, _Use], unread: Sequence[Diagnostic]
) -> Iterator[Diagnostic]:
    for atom in atoms(goals):
        name, use = as_written(atom.name), uses.get(atom.name)
        if use is None:
            # A relation whose clause failed to parse already has a diagnostic.
            if not any(_may_define(fault, name) for fault in unread):
                yield Diagnostic(
                    atom.place, f"there is no relation called {name}", _nearest(atom, uses)
                )
        elif atom.lookup != use.is_aggregate:
            if use.is_aggregate:
                yield Diagnostic(
                    atom.place, f"{name} is an aggregate", f"Write ({name}[...] == N)."
                )
            else:
                yield Diagnostic(atom.place, f"{name} is a relation", f"Write {name}(...).")
        elif len(atom.arguments) != use.arity:
            value = 1 if atom.lookup else 0
            cause = (
                f"{name} takes {counted(use.arity - value, 'argument')}, not "
                f"{len(atom.arguments) - value}"
            )
            yield Diagnostic(atom.place, cause, "Match its definition. A cell is [Column, Row].")


def _may_define(fault: Diagnostic, name: str) -> bool:
    starts_line = re.match(rf"[ +(]*{re.escape(name)}[(\[]", fault.place.text)
    return bool(starts_line) or fault.subject == name


def _nearest(atom: Atom, uses: Mapping[str, _Use]) -> str:
    known = {as_written(name) for name in uses if MADE_UP not in name}
    mend = did_you_mean(atom.name, known) or f"Define it, or use: {', '.join(sorted(known))}."
    if atom.spelling and atom.spelling.printer is PROLOG_PRINTER and not mend.startswith("Did"):
        return f"{mend} {as_real_prolog()}"
    return mend


def as_real_prolog() -> str:
    """The advice in errors about Prolog that is not Datalog."""
    return worded(
        cli="To check a full Prolog program, use life-logic crosscheck --prolog FILE.",
        python="To check a full Prolog program, use crosscheck(world, prolog=FILE).",
        studio="",
    )


def _check_memory(relations: Relations) -> None:
    """Raise if alive_ago can ask for a generation that is not kept, and would seem empty."""
    for clause, goal in looks_back(relations, relations.flat):
        asked = goal.arguments[1]
        scope = Scope(clause, relations.sorts_on_entry(clause.head.name))
        for before in clause.body[: clause.body.index(goal)]:
            scope.learn(before, relations.signatures)
        if all(variable in scope.sorts for variable in variables(asked)):
            sort = scope.sort_of(asked)
            if isinstance(sort, Number) and not 1 <= sort.most <= limits.MEMORY:
                verb = f"{term_text(asked)} can be" if variables(asked) else "this is"
                cause = f"alive_ago looks 1 to {limits.MEMORY} generations back, and {verb}"
                mend = "Keep within that. The present generation is alive(Cell)."
                raise TextError(Diagnostic(goal.place, f"{cause} {sort.most:,}", mend))


def _depth_faults(
    groups: Sequence[tuple[str, ...]], calls: Mapping[str, list[str]], flat: _Groups
) -> Iterator[Diagnostic]:
    depths: dict[str, int] = {}
    for group in groups:
        depth = 1 + max((depths.get(used, 0) for name in group for used in calls[name]), default=0)
        depths |= dict.fromkeys(group, depth)
        if depth == limits.NESTING + 1:
            name = "this" if MADE_UP in group[0] else group[0]
            cause = f"{name} is defined through more than {limits.NESTING} levels of relations"
            yield Diagnostic(flat[group[0]][0].place, cause, "Use fewer levels.")


def _baseless_faults(
    cycles: Sequence[tuple[str, ...]], flat: _Groups, known: Set[str], with_inputs: Set[str]
) -> Iterator[Diagnostic]:
    """Report a recursion with no base case: one that is called but has no inferred signature."""
    calls = calls_of(flat)
    needed = reachable(flat.keys() - with_inputs, lambda name: calls.get(name, ()))
    for cycle in cycles:
        names = [name for name in cycle if name in needed and name not in known]
        if names:
            name = min(names, key=lambda name: MADE_UP in name)
            ring = " -> ".join([as_written(n) for n in (*cycle, cycle[0]) if MADE_UP not in n])
            cause = f"{as_written(name)} is recursive ({ring}) and has no clause to start from"
            yield Diagnostic(flat[name][0].place, cause, "Add one that does not use the recursion.")
            return


# Checks of a single clause.


def _clause_faults(clause: Clause, is_recursive: bool) -> Iterator[Diagnostic]:
    """Diagnostics for the forms in one clause that pyDatalog would get wrong."""
    head = clause.head
    is_ours = clause.prolog or MADE_UP in head.name
    name = as_written(head.name)
    if not is_ours and (name in _RESERVED or not _NAME.fullmatch(name)):
        mend = "Use letters, digits and inner _, start in lower case, and avoid Python's own names."
        yield Diagnostic(head.place, f"{name} cannot name a relation in pyDatalog", mend)
    for argument in head.arguments:
        sums = [term for term in subterms(argument) if isinstance(term, Arithmetic | Lookup)]
        # pyDatalog never runs a recursive head unchanged, so such a head may hold T + 1.
        is_allowed = is_recursive and all(isinstance(t, Arithmetic) for t in (argument, *sums))
        if sums and not is_allowed:
            cause = "arithmetic or an aggregate in a head matches nothing"
            mend = f"Put (X == {term_text(sums[0])}) in the body, and X here."
            yield Diagnostic(head.place, cause, mend)
            break
    yield from _goal_faults(clause.body if MADE_UP in head.name else (head, *clause.body))
    if aggregate := clause.aggregate:
        keys = [term for term in subterms(head) if isinstance(term, Variable)]
        if len({*keys, *aggregate.counted}) < len(keys) + len(aggregate.counted):
            cause = (
                "a variable is repeated across an aggregate's keys and value, which pyDatalog "
                "gets wrong"
            )
            yield Diagnostic(head.place, cause, "Use two variables, and (X == Y) in the body.")


def _goal_faults(goals: tuple[Goal, ...]) -> Iterator[Diagnostic]:
    blanks = 0
    for goal in goals:
        for term in subterms(goal):
            if isinstance(term, Variable) and term.name == "_" and (blanks := blanks + 1) == 2:
                cause = "_ is one ordinary variable in pyDatalog, so its uses must all be equal"
                yield Diagnostic(
                    term.place, cause, "Give each a name of its own, such as _A and _B."
                )
            if isinstance(term, str) and (term in _MISREAD_TEXT or not term.isprintable()):
                yield Diagnostic(
                    goal.place, f"pyDatalog misreads the text {term!r}", "Use other text."
                )
        yield from _repeats_across_lookup(goal)


def _repeats_across_lookup(goal: Goal) -> Iterator[Diagnostic]:
    if isinstance(goal, Comparison) and goal.operator == "==":
        for one, other in ((goal.left, goal.right), (goal.right, goal.left)):
            if isinstance(one, Lookup) and other in variables(one):
                cause = (
                    "a variable is both an aggregate's key and its value, which pyDatalog "
                    "gets wrong"
                )
                yield Diagnostic(
                    goal.place, cause, f"Write ({term_text(one)} == N) & (N == {term_text(other)})."
                )
