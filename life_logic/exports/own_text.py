"""A program in Prolog syntax, for SWI-Prolog to run as it was written.

Nothing is translated. Its recursive relations are tabled, and a sample start is set aside.
Our reader lets through only clauses that state what is true. The text may be a stranger's, so
SWI-Prolog's sandbox checks that again before anything runs.
"""

import re
from collections.abc import Iterator

from life_logic.automaton import Automaton
from life_logic.datalog.linking import LinkedProgram
from life_logic.exports.prolog import export, quoted, term_text
from life_logic.language.program import Program, clauses_in, samples_in
from life_logic.language.sorts import Signature
from life_logic.language.syntax.prolog_reader import is_directive
from life_logic.language.syntax.prolog_terms import PrologText
from life_logic.language.terms import MADE_UP, Term, Variable, as_written
from life_logic.language.vocabulary import cell_sort, goal_signature, vocabulary
from life_logic.world import World

_TABLING = re.compile(r"[:?]-[\s(]*table\b")
_STYLE_CHECKS = ("discontiguous", "singleton", "no_effect")
_HALT_AT_AN_ERROR = (
    "user:message_hook(_, error, Lines) :- print_message_lines(user_error, '', Lines), halt(1)."
)
"""Halts at a load error. Otherwise SWI-Prolog would skip the rejected clause and run the rest."""


def with_own_text(world: World, automaton: Automaton) -> str:
    """The export, with the program's text loaded into a module of its own."""
    linked, program = automaton.linked, automaton.program
    samples = {fact.indicator for fact in samples_in(program)}
    defined = {clause.indicator for clause in clauses_in(program)} - samples
    tables = "".join(f":- table {quoted(name)}/{arity}. " for name, arity in _recursive(linked))
    quiet = "".join(f":- style_check(-{one}). " for one in _STYLE_CHECKS)
    text = quoted(quiet + tables + _without_declarations(program))
    name = quoted(program.source)
    goal, cell = linked.goal, cell_sort(linked.own.dimensions)
    asked = {clause.indicator for clause in linked.own.stated}
    built_in = [
        (_call(relation, theirs), _call(relation, ours))
        for relation, signature in vocabulary(len(cell)).items()
        for theirs, ours in _forms(signature, cell)
        if (relation, len(theirs)) not in defined
    ]
    goals = [
        (_call(goal, theirs), _call(goal, ours))
        for theirs, ours in _forms(goal_signature(goal, cell), cell)
        if (goal, len(theirs)) in asked
    ]
    lines = [
        _HALT_AT_AN_ERROR,
        ":- use_module(library(sandbox)), style_check(-singleton).",
        f":- open_string({text}, In), load_files(program:{name}, [stream(In), sandboxed(true)]).",
        *(f":- abolish(program:{relation}/{arity})." for relation, arity in sorted(samples)),
        # The built-in relations are still empty when the sandbox looks at the program.
        *(f":- retractall(program:{theirs})." for theirs, _ in built_in),
        # The sandbox does not know that aggregate_all/4 takes a ^, and must see the goal behind it.
        ":- meta_predicate(program:(?)^0), assertz(program:(_^Goal :- Goal)).",
        *(f":- safe_goal(program:{theirs})." for theirs, _ in goals),
        *(f":- assertz(program:({theirs} :- user:{ours}))." for theirs, ours in built_in),
        *(f"{ours} :- program:{theirs}." for theirs, ours in goals),
    ]
    return export(world, automaton, "\n".join(lines))


def _recursive(linked: LinkedProgram) -> Iterator[tuple[str, int]]:
    """The recursive relations that the program does not table itself."""
    for name in linked.own.stratum_of:
        first = linked.own.flat[name][0]
        if MADE_UP not in name and not first.is_tabled:
            yield as_written(name), first.arity


def _without_declarations(program: Program) -> str:
    """The program's text with every directive but `table` blanked out, keeping the line numbers.

    Only tabling affects what the clauses mean, and the sandbox would refuse some of the others.
    """
    text = PrologText(program.text, program.source)
    directives = (one for one in text.sentences() if is_directive(text, one))
    return text.without(one for one in directives if not _TABLING.match(text.code, one.start))


def _forms(signature: Signature, cell: Signature) -> Iterator[tuple[list[Term], list[Term]]]:
    """Yields (the program's arguments, ours) for each form of call: cells whole, or split."""
    whole: list[Term] = [Variable(f"X{position}") for position in range(len(signature))]
    yield whole, whole
    if cell in signature:
        paired: list[Term] = [
            tuple(Variable(f"{axis}{position}") for axis in "CRL"[: len(cell)])
            if sort == cell
            else whole[position]
            for position, sort in enumerate(signature)
        ]
        yield [p for one in paired for p in (one if isinstance(one, tuple) else [one])], paired


def _call(name: str, arguments: list[Term]) -> str:
    return f"{name}({', '.join(map(term_text, arguments))})"
