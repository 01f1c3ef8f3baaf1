"""Translates the clauses in force into a file that SWI-Prolog runs alone."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from textwrap import fill

from life_logic.automaton import Automaton
from life_logic.datalog.linking import LinkedProgram
from life_logic.exports.names import Names, comment, plain_names, variable_names
from life_logic.language.built_in import is_built_in, rule_file
from life_logic.language.check.relations import Relations, depth_read
from life_logic.language.clauses import (
    Aggregate,
    Atom,
    Clause,
    Comparison,
    Goal,
    atoms,
    variables,
)
from life_logic.language.equations import Equations
from life_logic.language.flatten import FreshVariables
from life_logic.language.sorts import ENDLESS, Number
from life_logic.language.terms import (
    MADE_UP,
    Arithmetic,
    Between,
    Range,
    Term,
    Variable,
    as_written,
    ends_of,
    functor_of,
)
from life_logic.language.vocabulary import NEXT_ALIVE, NEXT_STATE
from life_logic.world import CUBE, HEX, Board, Grid, World, in_reading_order
from life_logic.world.grids import BITS

_PREFIX = "my_"
_BECOMES = {
    NEXT_ALIVE: "becomes(Cell, 1) :- next_alive(Cell).",
    NEXT_STATE: "becomes(Cell, State) :- next_state(Cell, State).",
}
_OPERATORS = {"//": "div", "%": "mod", "**": "^", "<=": "=<", "quotient": "//"}
_FOLDS = {"sum_": "sum_list", "min_": "min_list", "max_": "max_list"}
_OF_ANY_CELL = ("cell", "alive", "dead", "was_alive", "state", "alive_ago")


def export(world: World, automaton: Automaton, in_its_place: str | None = None) -> str:
    """The clauses in force for this world, its cells, and a driver.

    `in_its_place`, if given, replaces the program's own clauses.
    """
    model = automaton.model()  # refuses what cannot run
    linked = model.linked
    names = _relation_names(linked)
    plane = f"plane({model.reach}, {names['near_life']})."
    depth = depth_read(linked.own, linked.own.flat)
    cell = "[Column, Row, Layer]" if world.rule.grid.has_layers else "[Column, Row]"
    given = ", ".join(names[name] for name in ("further_state", "alive_ago"))
    own = [name for name in linked.own.flat if name in linked.relations.signatures]
    others = [name for name in linked.relations.flat if name not in linked.own.flat]
    sections = [
        comment(
            f"Translated by life-logic from {linked.program.source}.\nBoard: {world.board}. "
            f"Grid: {world.rule.grid}. A cell is {cell}. To run it:\n\n"
            "    swipl -g 'run(4)' -t halt FILE"
        ),
        ":- encoding(utf8).",
        *(_definitions(own, linked, names) if in_its_place is None else [in_its_place]),
        *(_aliases(own, linked, names) if in_its_place is None else []),
        *_definitions(others, linked, names),
        "% ==== Facts from the rule, the board and the driver ====",
        *_facts(linked, names),
        "% ==== The world ====",
        f"grid({term_text(_drawn_like(world.rule.grid))}).",
        "% On the plane: how far the program looks, and the facts that say which cells are "
        "in play.\n" + ("plane(_, _) :- fail." if world.board.finite else plane),
        *_girth(world.board),
        "% What the driver asks of each cell, how many generations it keeps, and the facts\n"
        f"% that it gives beside alive and was_alive.\n{_BECOMES[linked.goal]}\n"
        f"memory({max(1, depth)}).\nfurther_facts({given}).",
        "% The starting generation, its cells, and the live cells of each generation before.\n"
        + fill(_start(world), 100, subsequent_indent="    ", break_on_hyphens=False),
        f"% ==== The driver ====\n\n{rule_file('prolog/driver.pl')}",
    ]
    return "\n\n".join(sections)


def _drawn_like(grid: Grid) -> Grid:
    """The driver prints layers for the cube, and leaning rows for hex."""
    if grid.has_layers:
        return CUBE
    return HEX if grid.has_hexagons else grid


def _girth(board: Board) -> list[str]:
    if not (board.traits.endless and board.traits.glued):
        return []
    return [
        "% The cells in play go round the tube. Along its length, its size is 0.\n"
        f":- dynamic tube_size/1.\ntube_size({term_text(board.size)})."
    ]


def _start(world: World) -> str:
    further = world.states.further()
    items = (
        f"{term_text(cell)}-{further[cell]}" if cell in further else term_text(cell)
        for cell in in_reading_order(world.cells)
    )
    past = tuple(tuple(in_reading_order(cells)) for cells in world.past)
    return f"start({world.generation}, [{', '.join(items)}], {term_text(past)})."


def _relation_names(linked: LinkedProgram) -> dict[str, str]:
    """Each relation's Prolog name. A user's relations get a prefix, so that none clashes."""
    prefix = "" if is_built_in(linked.program) else _PREFIX
    names = {name: name for name in linked.relations.signatures if name not in linked.own.flat}
    own = plain_names(linked.own.flat)
    return (
        names | {name: prefix + plain for name, plain in own.items()} | {linked.goal: linked.goal}
    )


def _definitions(
    defined: list[str], linked: LinkedProgram, names: Mapping[str, str]
) -> Iterator[str]:
    relations, source = linked.relations, ""
    for name in defined:
        first, clauses = relations.written[name][0], relations.flat[name]
        if first.place.source != source:
            yield comment(f"==== {(source := first.place.source)} ====")
        lines = [comment(first.comment)] if first.comment else []
        # Tabling gives each answer once, as Datalog does, and lets a recursion end.
        if not all(clause.is_fact for clause in clauses):
            lines.append(f":- table {names[name]}/{len(relations.signatures[name])}.")
        yield "\n".join([*lines, *(_clause_text(clause, relations, names) for clause in clauses)])


def _aliases(own: list[str], linked: LinkedProgram, names: Mapping[str, str]) -> Iterator[str]:
    renamed = [
        f"{quoted(as_written(name))}/{len(linked.relations.signatures[name])}-{names[name]}"
        for name in own
        if names[name] != name and MADE_UP not in name
    ]
    if renamed:
        listed = fill(
            ", ".join(renamed),
            100,
            initial_indent="    ",
            subsequent_indent="    ",
            break_on_hyphens=False,
            break_long_words=False,
        )
        yield (
            f"% The prefix {_PREFIX} keeps these apart from SWI-Prolog's own names. Each also "
            f"answers to the\n% name that it was written with, where that is free.\n"
            f":- initialization(maplist(also_known_as, [\n{listed}]))."
        )


def _facts(linked: LinkedProgram, names: Mapping[str, str]) -> Iterator[str]:
    relations = linked.relations
    read = relations.used_by([*linked.own.flat, "cell", "alive", "was_alive"])
    for name, signature in relations.signatures.items():
        if name not in relations.flat:
            rows = linked.facts.get(name, ()) if name in read else ()
            facts = " ".join(f"{_atom(Atom(names[name], row), {})}." for row in rows)
            yield f":- dynamic {names[name]}/{len(signature)}.\n{fill(facts, 100)}".rstrip()


# One flat clause in Prolog, written so that SWI-Prolog derives what Datalog does.


def _clause_text(clause: Clause, relations: Relations, relation_names: Mapping[str, str]) -> str:
    sorts = relations.scope_of(clause).sorts
    numbers = {variable for variable, sort in sorts.items() if isinstance(sort, Number)}
    first = tuple(_time_first(clause, relations))
    clause = replace(clause, body=(*first, *_from_the_head_outwards(clause, relations)))
    fresh = FreshVariables([clause.head, *clause.body], "X")
    names = _marking_singletons(clause, variable_names(clause, fresh))
    goals = [
        _atom(replace(goal, name=relation_names[goal.name]), names)
        if isinstance(goal, Atom)
        else _comparison(goal, numbers, names)
        for goal in clause.body
    ]
    head = replace(clause.head, name=relation_names[clause.head.name])
    if clause.aggregate:
        result = fresh()
        head = replace(head, arguments=(*head.arguments, result))
        inside = ", ".join(goals[len(first) :])
        outside = variables(clause.head, *first)
        hidden = [v for v in variables(*clause.body) if v not in outside + clause.aggregate.counted]
        goals[len(first) :] = _folded(clause.aggregate, inside, hidden, result, names, fresh)
    text = _atom(head, names)
    return f"{text} :-\n    " + ",\n    ".join(goals) + "." if goals else f"{text}."


def _folded(
    aggregate: Aggregate,
    body: str,
    hidden: list[Variable],
    result: Variable,
    names: Names,
    fresh: FreshVariables,
) -> Iterator[str]:
    item, *each = (names[variable] for variable in aggregate.counted)
    if each:
        item += f"-[{', '.join(each)}]"
    items = fresh().name
    if aggregate.may_be_zero:
        found = fresh().name
        yield f"findall({item}, ({body}), {found})"
        yield f"sort({found}, {items})"
    else:
        yield f"setof({item}, {''.join(f'{names[v]}^' for v in hidden)}({body}), {items})"
    if each:
        pairs, items = items, fresh().name
        yield f"pairs_keys({pairs}, {items})"
    if aggregate.kind == "len_":  # length/2 throws if it is asked about a negative number
        total = fresh().name
        yield f"length({items}, {total})"
        yield f"{result.name} = {total}"
    else:
        yield f"{_FOLDS[aggregate.kind]}({items}, {result.name})"


def _time_first(clause: Clause, relations: Relations) -> Iterator[Goal]:
    """Yields goals that bind the times first, in a recursion over time.

    Each call is then for one time, so its table is complete before it is negated or counted.
    """
    stratum = relations.stratum_of.get(clause.head.name)
    if not (stratum and stratum.clocks):
        return
    position = stratum.clocks[clause.head.name].position
    time, sort = clause.head.arguments[position], relations.signatures[clause.head.name][position]
    calls = [atom for atom in atoms(clause.body) if atom.name in stratum.clocks]
    if not calls:
        return
    if isinstance(time, Variable) and isinstance(sort, Number):
        yield Comparison("in", time, Between(max(sort.least, -ENDLESS), min(sort.most, ENDLESS)))
    equations, known = Equations(clause.body), {time}
    for atom in calls:
        theirs = atom.arguments[stratum.clocks[atom.name].position]
        if isinstance(theirs, Variable) and theirs not in known:
            known.add(theirs)
            growth = equations.constant_difference(time, theirs) or 0
            yield Comparison("==", theirs, Arithmetic("-", time, growth))


def _from_the_head_outwards(clause: Clause, relations: Relations) -> list[Goal]:
    """Reorders the body so that atoms tied to the head come before a scan of the board.

    The driver queries cell by cell, so that saves the scan. Only positive atoms with no required
    inputs move, and only forwards, which is safe for any call.
    """
    waiting, bound, order = list(clause.body), set(variables(clause.head)), []
    while waiting:
        goal = waiting[0]
        walks_the_board = isinstance(goal, Atom) and goal.name in _OF_ANY_CELL
        if walks_the_board and bound.isdisjoint(variables(goal)):
            movable = (
                a for a in atoms(waiting) if not a.negated and a.name not in relations.inputs
            )
            goal = next((atom for atom in movable if bound.intersection(variables(atom))), goal)
        waiting.remove(goal)
        order.append(goal)
        bound.update(variables(goal))
    return order


def _marking_singletons(clause: Clause, names: Names) -> Names:
    """Prefixes _ to each variable that appears only once, or Prolog would warn of it."""
    uses = Counter(clause.terms())
    if aggregate := clause.aggregate:
        if not aggregate.may_be_zero:  # setof names each variable again
            return names
        uses.update(aggregate.counted)
    return {v: f"_{name}" if uses[v] == 1 else name for v, name in names.items()}


def _atom(atom: Atom, names: Names) -> str:
    call = atom.name
    if atom.arguments:
        call += f"({_listed(atom.arguments, names)})"
    return f"\\+ {call}" if atom.negated else call


def _comparison(goal: Comparison, numbers: set[Variable], names: Names) -> str:
    operator, sides = goal.operator, (goal.left, goal.right)
    if operator.endswith("in"):
        item = term_text(goal.left, names)
        if isinstance(goal.right, Range):
            text = f"in_range({item}, {term_text(goal.right.stop, names)})"
        elif isinstance(goal.right, Between):
            text = f"between({_listed(ends_of(goal.right), names)}, {item})"
        else:
            text = f"member({item}, {term_text(goal.right, names)})"
        return f"\\+ {text}" if operator == "not in" else text
    left, right = (term_text(side, names) for side in sides)
    sums = [isinstance(side, Arithmetic) for side in sides]
    if operator == "==" and sums[0] != sums[1]:
        return f"{right} is {left}" if sums[0] else f"{left} is {right}"
    is_a_number = isinstance(goal.left, int) or goal.left in numbers
    if any(sums) or (operator not in ("==", "!=") and is_a_number):
        sign = {"==": "=:=", "!=": "=\\="}.get(operator) or _OPERATORS.get(operator, operator)
    else:
        sign = {"==": "=", "!=": "\\=="}.get(operator) or f"@{_OPERATORS.get(operator, operator)}"
    return f"{left} {sign} {right}"


def quoted(text: str) -> str:
    """Text as a Prolog atom, whatever is in it."""
    plain = (c if " " <= c <= "~" and c not in "\\'" else f"\\x{ord(c):x}\\" for c in text)
    return f"'{''.join(plain)}'"


def term_text(term: Term, names: Names | None = None, nested: bool = False) -> str:
    names = names or {}
    match term:
        case Variable():
            return names.get(term, term.name)
        case tuple() if functor := functor_of(term):
            return f"{quoted(functor)}({_listed(term[1:], names)})"
        case tuple():
            return f"[{_listed(term, names)}]"
        case Arithmetic("min" | "max"):
            return f"{term.operator}({_listed((term.left, term.right), names)})"
        case Arithmetic("distance", number, other):
            return f"abs({term_text(Arithmetic('-', number, other) if other else number, names)})"
        case Arithmetic():
            left, right = (term_text(side, names, True) for side in (term.left, term.right))
            text = f"{left} {_OPERATORS.get(term.operator, term.operator)} {right}"
            return f"({text})" if nested else text
        case str():  # in quotes, no word is taken for an operator
            return term if term in BITS else quoted(term)
    return f"({term})" if nested and str(term).startswith("-") else str(term)


def _listed(terms: tuple[Term, ...], names: Names) -> str:
    return ", ".join(term_text(term, names) for term in terms)
