"""Sets the recursive strata apart from the clauses that pyDatalog is given."""

from collections.abc import Callable
from dataclasses import replace

from life_logic.datalog.database import Row
from life_logic.datalog.fixpoint import Fixpoint
from life_logic.datalog.order import NEW, Cost, Ordering
from life_logic.datalog.rounds import KNOWN, NEWLY_WANTED, WANTED, questions_for
from life_logic.datalog.rulebook import Facts
from life_logic.language.clauses import Clause, atoms
from life_logic.language.relations import Relations
from life_logic.language.strata import Stratum


def without_recursion(
    relations: Relations, facts: Facts, ask: Callable[[Clause, Row], list[Row]]
) -> tuple[Relations, list[Fixpoint]]:
    """The relations with tables in place of the recursive ones, and what fills those tables."""
    flat = {n: group for n, group in relations.flat.items() if n not in relations.stratum_of}
    signatures, inputs, fixpoints = dict(relations.signatures), dict(relations.inputs), []
    ordering, taken = Ordering(relations, facts), set[str]()
    for stratum in relations.strata:
        if stratum.names[0] not in signatures:  # it has inputs, and nothing calls it
            continue
        kept = sorted(_worth_keeping(stratum, relations, ordering) - taken)
        taken.update(kept)
        questions = questions_for(stratum, relations, set(kept))
        fixpoints.append(Fixpoint(stratum, relations, questions, kept, ask))
        signatures |= {name + KNOWN: signatures[name] for name in kept}
        for name in stratum.names:
            wanted = tuple(signatures[name][i] for i in sorted(inputs.get(name, ())))
            signatures |= dict.fromkeys([name + KNOWN, name + NEW], signatures[name])
            signatures |= dict.fromkeys([name + WANTED, name + NEWLY_WANTED], wanted)
        for one in questions:
            if one.view:
                flat[one.view.head.name] = (one.view,)
                signatures[one.view.head.name] = signatures[one.name]
                if one.name in inputs:
                    inputs[one.view.head.name] = inputs[one.name]
    return replace(relations, flat=flat, signatures=signatures, inputs=inputs, strata=()), fixpoints


def _worth_keeping(stratum: Stratum, relations: Relations, ordering: Ordering) -> set[str]:
    """Relations that each round would derive again, and whose size follows the live cells."""
    clauses = [clause for name in stratum.names for clause in relations.flat[name]]
    return {
        atom.name
        for clause in clauses
        for atom in atoms(clause.body)
        if not all(one.is_fact for one in relations.flat.get(atom.name, ()))
        and atom.name not in relations.inputs
        and relations.used_by([atom.name]).isdisjoint(relations.stratum_of)
        and ordering.cost(atom.name, (False,) * len(atom.arguments)) <= Cost(1)
    }
