"""Warnings: things that are valid in a program, but probably mistakes."""

from collections import Counter
from collections.abc import Iterator

from life_logic.errors import Diagnostic, did_you_mean
from life_logic.language.check.bags import PROOFS
from life_logic.language.check.names import arity_apart
from life_logic.language.check.relations import Relations
from life_logic.language.check.strata import components
from life_logic.language.clauses import atoms, subterms
from life_logic.language.program import Program, relations_of, rule_file_of, sample_left_in
from life_logic.language.sorts import Number, Sort, Text
from life_logic.language.terms import MADE_UP, Term, as_written, term_text
from life_logic.language.vocabulary import NEXT_STATE, cell_sort, vocabulary
from life_logic.wording import counted, in_a_list, option
from life_logic.world import HEX, Grid
from life_logic.world.grids import BITS


def warnings_of(program: Program, grid: Grid) -> list[Diagnostic]:
    """The program's warnings, in source order."""
    if file := rule_file_of(program):  # its clauses are ours
        return sorted(file.warnings, key=lambda fault: fault.place.line)
    relations = relations_of(program, grid)
    found = [*_unused(relations), *misfits_in(relations), *_hiding(relations)]
    found += [*_absent_directions(relations, grid), *_singletons(program)]
    found += filter(None, [meant_for_hexagons(program, grid), sample_left_in(program)])
    return sorted(dict.fromkeys(found), key=lambda fault: (fault.place.line, fault.place.column))


def meant_for_hexagons(program: Program, grid: Grid) -> Diagnostic | None:
    """A warning if a program names exactly the six hex directions, on another grid."""
    relations = relations_of(program)
    named = {
        term: goal.place
        for clause in reversed(relations.clauses_of(relations.flat))
        for goal in (clause.head, *clause.body)
        for term in subterms(goal)
        if term in BITS
    }
    if grid.has_hexagons or named.keys() != HEX.steps.keys():
        return None
    return Diagnostic(
        min(named.values(), key=lambda place: place.line),
        f"this program names just the six directions of hexagons, but the grid is {grid}",
        f"If it is meant for hexagons, set {option('grid')} to hex.",
    )


def _singletons(program: Program) -> Iterator[Diagnostic]:
    """Warn of each variable that its clause uses only once, which is often a misspelling."""
    for occurrences in program.syntax.reader().variables_by_clause(program.text, program.source):
        uses = Counter(variable.name for variable in occurrences)
        for variable in occurrences:
            name = variable.name
            if uses[name] == 1 and not name.startswith("_"):
                others = [other for other in uses if other != name and not other.startswith("_")]
                same_letters = [other for other in others if other.lower() == name.lower()]
                spelling = f"Did you mean {same_letters[0]}?" if same_letters else ""
                spelling = spelling or did_you_mean(name, others)
                mend = f"{spelling} If any value will do, write _{name}."
                yield Diagnostic(variable.place, f"{name} is used only once", mend.strip())


def _unused(relations: Relations) -> Iterator[Diagnostic]:
    """Warn of unused relations, except those that another unused relation calls."""
    calls, used = relations.calls, relations.used_by([relations.goal])
    built_in = vocabulary(relations.dimensions)
    known = {as_written(name) for name in (*used, *built_in) if MADE_UP not in name}
    for group in components(calls):
        callers = {name for name in calls if not set(group).isdisjoint(calls[name])}
        is_copied = any(name + PROOFS in calls for name in group)
        is_named = any(MADE_UP not in name for name in group)
        if relations.goal not in group and callers <= set(group) and is_named and not is_copied:
            name = min(group, key=lambda name: MADE_UP in name)
            mend = did_you_mean(as_written(name), known)
            if as_written(name) in known:
                mend = "Has it the wrong number of arguments?"
            if name == NEXT_STATE:
                mend = f"A program that defines {relations.goal} has two states."
            yield Diagnostic(
                relations.flat[name][0].place,
                f"nothing uses {name if as_written(name) in known else as_written(name)}",
                mend or f"Only what {relations.goal} depends on has any effect.",
            )


def misfits_in(relations: Relations) -> Iterator[Diagnostic]:
    for clause in relations.clauses_of(relations.flat):
        names = [clause.head.name, *(atom.name for atom in atoms(clause.body))]
        if all(name in relations.signatures for name in names):
            scope = relations.scope_of(clause)
            for goal, term, sort in scope.misfits:
                if goal.place.line:
                    cause = f"{term_text(term)} can never match here"
                    yield Diagnostic(goal.place, cause, _what_can_match(term, sort))


def _what_can_match(term: Term, sort: Sort) -> str:
    if isinstance(sort, Text):
        words = sorted(word for word in sort.words if MADE_UP not in word)
        return (
            did_you_mean(str(term), words) or f"It can be {in_a_list(words[:12] or ['no text'])}."
        )
    if isinstance(sort, Number) and isinstance(term, int):
        return f"The least is {sort.least}." if term < sort.least else f"The most is {sort.most}."
    return "No clause or fact gives that."


def _hiding(relations: Relations) -> Iterator[Diagnostic]:
    """Warn of each of the program's relations that shadows a built-in one."""
    cell = cell_sort(relations.dimensions)
    for name, sorts in vocabulary(relations.dimensions).items():
        for arity in {len(sorts), arity_apart(sorts, cell)}:
            if own := relations.flat.get(f"{name}/{arity}"):
                yield Diagnostic(
                    own[0].place,
                    f"this hides the built-in {name} from goals with {counted(arity, 'argument')}",
                    "If that is not meant, remove it or give it another name.",
                )


def _absent_directions(relations: Relations, grid: Grid) -> Iterator[Diagnostic]:
    for clause in relations.clauses_of(relations.flat):
        for atom in atoms(clause.body):
            direction = atom.arguments[1] if atom.name == "neighbour" else None
            if direction in BITS and direction not in grid.steps:
                cause = f'"{direction}" can never match on the {grid} grid'
                yield Diagnostic(atom.place, cause, f"Its directions are {', '.join(grid.steps)}.")
