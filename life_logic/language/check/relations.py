"""Checked clauses, and what can be told from them without running them."""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from life_logic import limits
from life_logic.language.check.scope import Scope
from life_logic.language.check.strata import Stratum, calls_of, reachable
from life_logic.language.clauses import Atom, Clause, atoms
from life_logic.language.modes import Inputs
from life_logic.language.sorts import Number, Signature, Sort
from life_logic.language.vocabulary import cell_sort, dimensions_in, goal_among


@dataclass(frozen=True, eq=False)
class Relations:
    """Clauses by the relation they define. A relation with none is given as facts."""

    written: Mapping[str, tuple[Clause, ...]]
    flat: Mapping[str, tuple[Clause, ...]]
    signatures: Mapping[str, Signature]
    """A relation that has inputs has no signature until something calls it."""
    inputs: Inputs = field(default_factory=dict)
    strata: tuple[Stratum, ...] = ()
    """The recursive strata, in dependency order."""
    library: "Relations | None" = None
    """The relations that come from the rule files. They use none of the program's."""
    stated: tuple[Clause, ...] = ()
    """The clauses as parsed. Any that are added later are checked together with these."""

    @property
    def goal(self) -> str:
        """The relation that gives the next generation: next_alive or next_state."""
        return goal_among(self.written)

    @property
    def dimensions(self) -> int:
        return dimensions_in(self.signatures)

    @cached_property
    def stratum_of(self) -> dict[str, Stratum]:
        return {name: stratum for stratum in self.strata for name in stratum.names}

    @cached_property
    def calls(self) -> dict[str, list[str]]:
        """The call graph."""
        return calls_of(self.flat)

    def used_by(self, names: Iterable[str]) -> set[str]:
        """These relations and all that they depend on."""
        return reachable(names, lambda name: self.calls.get(name, ()))

    def clauses_of(self, names: Container[str]) -> list[Clause]:
        """The flat clauses of these relations, in the order of the text."""
        return [clause for name, group in self.flat.items() if name in names for clause in group]

    def scope_of(self, clause: Clause) -> Scope:
        """The sorts of the variables of one of the flat clauses."""
        name = clause.head.name
        scope = Scope(clause, {i: self.signatures[name][i] for i in self.inputs.get(name, ())})
        for goal in clause.body:
            scope.learn(goal, self.signatures)
        return scope

    def sorts_on_entry(self, name: str) -> dict[int, Sort]:
        """The sorts of a relation's input arguments. The goal relation's input is its cell."""
        if name == self.goal:
            return {0: cell_sort(self.dimensions)}
        return {position: self.signatures[name][position] for position in self.inputs.get(name, ())}

    def is_aggregate(self, name: str) -> bool:
        return any(clause.aggregate for clause in self.flat.get(name, ()))


def depth_read(relations: Relations, names: Iterable[str]) -> int:
    """An upper bound on how many generations back these relations look."""
    used = relations.used_by(names)
    depth = 1 if "was_alive" in used else 0
    for clause, goal in looks_back(relations, used):
        scope = relations.scope_of(clause)
        generations = scope.sort_of(goal.arguments[1])
        assert isinstance(generations, Number)
        depth = max(depth, generations.most)
    return min(depth, limits.MEMORY)


def looks_back(relations: Relations, names: Iterable[str]) -> Iterator[tuple[Clause, Atom]]:
    """Each goal of these relations that asks the built-in alive_ago, with its clause."""
    for name in filter(relations.signatures.__contains__, names):
        for clause in relations.flat.get(name, ()):
            yield from ((clause, a) for a in atoms(clause.body) if a.name == "alive_ago")
