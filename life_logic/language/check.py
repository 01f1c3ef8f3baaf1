"""Checks of clauses as a whole: every relation defined, used rightly, and not recursive."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from life_logic import limits
from life_logic.errors import Fault, TextError, did_you_mean
from life_logic.language.clauses import Atom, Clause, Goal
from life_logic.language.flatten import flat_clause, flat_goals
from life_logic.language.safety import clause_faults, goal_faults
from life_logic.language.sorts import Signature, merged, signature_of, sort_name, sorts_of
from life_logic.wording import counted


@dataclass(frozen=True)
class Relations:
    """Sound clauses by the relation they define. A relation with none is given as facts."""

    written: Mapping[str, tuple[Clause, ...]]
    flat: Mapping[str, tuple[Clause, ...]]
    signatures: Mapping[str, Signature]

    def used_by(self, names: Iterable[str]) -> set[str]:
        """These relations and all that they depend on."""
        found, waiting = set(), list(names)
        while waiting:
            if (name := waiting.pop()) not in found:
                found.add(name)
                waiting += [
                    a.name for clause in self.flat.get(name, ()) for a in atoms(clause.body)
                ]
        return found


def atoms(goals: Iterable[Goal]) -> list[Atom]:
    return [goal for goal in goals if isinstance(goal, Atom)]


def checked(
    clauses: Sequence[Clause], given: Mapping[str, Signature], earlier: Sequence[Fault] = ()
) -> Relations:
    """The clauses as relations, or a TextError with every fault, those found earlier included."""
    written: dict[str, tuple[Clause, ...]] = {}
    for clause in clauses:
        written[clause.head.name] = (*written.get(clause.head.name, ()), clause)
    flat = {name: tuple(map(flat_clause, group)) for name, group in written.items()}
    uses = _uses(flat, given)
    faults, sound = list(earlier), []
    for name, group in written.items():
        for position, (clause, simple) in enumerate(zip(group, flat[name], strict=True)):
            found = [
                *clause_faults(clause),
                *_definition_faults(clause, group[0] if position else None, given),
                *_use_faults(simple.body, uses, earlier),
            ]
            faults += found
            sound += [] if found else [simple]
    signatures = dict(given)
    for name in _in_dependency_order(flat, faults):
        faults += _learn_signature([c for c in sound if c.head.name == name], signatures)
    if faults:
        raise TextError(
            *sorted(dict.fromkeys(faults), key=lambda f: (f.place.line, f.place.column))
        )
    return Relations(written, flat, signatures)


def check_query(goals: tuple[Goal, ...], relations: Relations) -> None:
    """Refuse a query that these relations cannot answer truly."""
    flat = flat_goals(goals)
    uses = _uses(relations.flat, relations.signatures)
    if faults := [*goal_faults(goals), *_use_faults(flat, uses, ())]:
        raise TextError(*faults)
    sorts_of(flat, relations.signatures)


def _uses(
    flat: Mapping[str, Sequence[Clause]], given: Mapping[str, Signature]
) -> dict[str, tuple[int, bool]]:
    """How each relation is used: with how many arguments, and whether as an aggregate."""
    defined = {name: _use_of(group[0]) for name, group in flat.items()}
    return {name: (len(signature), False) for name, signature in given.items()} | {
        name: use for name, use in defined.items() if name not in given or use[1]
    }


def _use_of(clause: Clause) -> tuple[int, bool]:
    if clause.aggregate:
        return len(clause.head.arguments) + 1, True
    return len(clause.head.arguments), False


def _definition_faults(
    clause: Clause, first: Clause | None, given: Mapping[str, Signature]
) -> Iterator[Fault]:
    name = clause.head.name
    if name in given:
        yield Fault(clause.place, f"{name} is built in", "Give your own relation another name.")
    elif first and (clause.aggregate or first.aggregate):
        cause = (
            f"{name} is already defined at line {first.place.line}; clauses of an aggregate do "
            "not add up"
        )
        yield Fault(
            clause.place, cause, "Gather the cases in one relation, and aggregate over that."
        )
    elif first and _use_of(clause) != _use_of(first):
        cause = f"{name} has {_arguments(_use_of(first)[0])} at line {first.place.line}"
        yield Fault(clause.place, cause, "Use as many here, or another name.")


def _use_faults(
    goals: Iterable[Goal], uses: Mapping[str, tuple[int, bool]], unread: Sequence[Fault]
) -> Iterator[Fault]:
    for atom in atoms(goals):
        name = atom.name
        if name not in uses:
            # A relation whose own clause could not be read has its fault already.
            if not any(
                fault.place.text.lstrip(" +(").startswith((f"{name}(", f"{name}["))
                for fault in unread
            ):
                mend = did_you_mean(name, uses) or f"Define it, or use: {', '.join(sorted(uses))}."
                yield Fault(atom.place, f"there is no relation called {name}", mend)
            continue
        arity, is_aggregate = uses[name]
        if atom.lookup != is_aggregate:
            kind, form = (
                ("an aggregate", f"({name}[...] == N)")
                if is_aggregate
                else ("a relation", f"{name}(...)")
            )
            yield Fault(atom.place, f"{name} is {kind}", f"Write {form}.")
        elif len(atom.arguments) != arity:
            cause = (
                f"{name} takes {_arguments(arity - is_aggregate)}, not "
                f"{len(atom.arguments) - is_aggregate}"
            )
            yield Fault(
                atom.place, cause, "Match its definition. A cell is one argument: [Column, Row]."
            )


def _arguments(count: int) -> str:
    return counted(count, "argument")


def _in_dependency_order(flat: Mapping[str, Sequence[Clause]], faults: list[Fault]) -> list[str]:
    """The relations, each after those it uses. Each cycle is reported, then cut."""
    calls = {
        name: {a.name: a for clause in group for a in atoms(clause.body) if a.name in flat}
        for name, group in flat.items()
    }
    while True:
        try:
            order = list(TopologicalSorter(calls).static_order())
            break
        except CycleError as error:
            cycle = error.args[1][::-1]
            cause = (
                f"{cycle[0]} is recursive ({' -> '.join(cycle)}), and pyDatalog can hang on that"
            )
            mend = "Life needs no recursion: define each relation from simpler ones."
            faults.append(Fault(calls[cycle[-2]].pop(cycle[-1]).place, cause, mend))
    depth: dict[str, int] = {}
    for name in order:
        depth[name] = 1 + max((depth[used] for used in calls[name]), default=0)
        if depth[name] == limits.NESTING + 1:
            cause = f"{name} is defined through more than {limits.NESTING} levels of relations"
            faults.append(Fault(flat[name][0].place, cause, "Use fewer levels."))
    return order


def _learn_signature(group: Sequence[Clause], signatures: dict[str, Signature]) -> list[Fault]:
    """Record what one relation's arguments hold, and return the faults met on the way."""
    faults: list[Fault] = []
    for clause in group:
        if any(atom.name not in signatures for atom in atoms(clause.body)):
            continue
        try:
            signature = signature_of(clause, signatures)
        except TextError as error:
            faults += error.faults
            continue
        before = signatures.get(clause.head.name, signature)
        if isinstance(both := merged(before, signature), tuple):
            signatures[clause.head.name] = both
        else:
            cause = (
                f"{clause.head.name} holds ({', '.join(map(sort_name, signature))}) here, "
                f"but ({', '.join(map(sort_name, before))}) earlier"
            )
            faults.append(Fault(clause.place, cause, "Keep each argument to one kind of value."))
    return faults
