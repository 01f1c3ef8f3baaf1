"""Translates the clauses in force into a file that SWI-Prolog runs alone."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from textwrap import fill

from life_logic.datalog.rulebook import Rulebook
from life_logic.language.clauses import (
    Arithmetic,
    Atom,
    Clause,
    Comparison,
    Goal,
    Range,
    Term,
    Variable,
    subterms,
    variables,
)
from life_logic.language.flatten import FreshVariables
from life_logic.language.program import GOAL, VOCABULARY, Program, rule_file
from life_logic.language.sorts import Number, Signature, sorts_of
from life_logic.prolog.swipl import quoted
from life_logic.transition.locality import locality
from life_logic.transition.plane import model_for
from life_logic.world import World, in_reading_order

# Names that a relation must give up: ISO built-ins, operators and SWI-Prolog's hooks. Those that
# the driver uses are found in its text.
_TAKEN = """
    abolish acyclic_term arg as asserta assertz at_end_of_stream atom atom_chars atom_codes
    atom_concat atom_length atomic bagof call callable catch char_code char_conversion clause close
    compare compound copy_term current_char_conversion current_input current_op current_output
    current_predicate current_prolog_flag discontiguous div divmod dynamic exception expand_answer
    expand_query fail false file_search_path float flush_output functor get_byte get_char get_code
    goal_expansion ground halt initialization integer is keysort library_directory life_logic_main
    main max_list message_hook message_property message_queue_create message_queue_destroy
    message_queue_property meta_predicate min_list mod module_transparent multifile mutex_create
    mutex_destroy mutex_lock mutex_property mutex_trylock mutex_unlock nonvar number number_chars
    number_codes numbervars once op open pairs_keys peek_byte peek_char peek_code phrase portray
    predicate_property prolog_file_type prolog_list_goal prolog_load_file public put_byte put_char
    put_code rdiv read read_term rem repeat resource retract set_input set_output set_prolog_flag
    set_stream_position stream_property sub_atom subsumes_term sum_list table term_expansion
    term_variables thread_create thread_detach thread_get_message thread_initialization thread_local
    thread_message_hook thread_peek_message thread_property thread_self thread_send_message
    thread_signal throw tnot unify_with_occurs_check var volatile with_mutex write_canonical
    write_term writeq xor
"""
_OPERATORS = {"//": "div", "%": "mod", "**": "^", "<=": "=<"}
_FOLDS = {"len_": "length", "sum_": "sum_list", "min_": "min_list", "max_": "max_list"}


def export(world: World, program: Program | None = None) -> str:
    """The clauses in force for this world, its cells, and a driver."""
    book = model_for(world.board, world.rule, program).rulebook  # refuses what cannot run
    driver = rule_file("prolog/driver.pl")
    taken = {*_TAKEN.split(), *re.findall(r"\b[a-z]\w*", re.sub(r"%.*", "", driver))} - {
        GOAL,
        *VOCABULARY,
    }
    names = {name: f"{name}__" if name in taken else name for name in book.relations.signatures}
    plane = f"plane({locality(book.program).reach}, {names[book.own_name('near_life')]})."
    start = ", ".join(
        _term(tuple(in_reading_order(cells)), {}) for cells in (world.cells, world.previous)
    )
    sections = [
        _comment(
            f"Translated by life-logic from {book.program.source}.\nBoard: {world.board}. "
            f"Grid: {world.rule.grid}. A cell is [Column, Row]. To run it:\n\n"
            "    swipl -g 'run(4)' -t halt FILE"
        ),
        ":- encoding(utf8).",
        *_relations(book, names),
        "% ==== The world ====",
        f"grid({_term(world.rule.grid, {})}).",
        "% On the plane: how far the program looks, and the facts that say which cells are "
        "in play.\n" + ("plane(_, _) :- fail." if world.board.finite else plane),
        "% The starting generation, its live cells, and those of the generation before.\n"
        + fill(
            f"start({world.generation}, {start}).",
            100,
            subsequent_indent="    ",
            break_on_hyphens=False,
        ),
        f"% ==== The driver ====\n\n{driver}",
    ]
    return "\n\n".join(sections)


def _relations(book: Rulebook, names: Mapping[str, str]) -> Iterator[str]:
    relations, source = book.relations, ""
    read = relations.used_by([GOAL, "cell", "alive", "was_alive"])
    for name, flat in relations.flat.items():
        written = relations.written[name]
        if written[0].place.source != source:
            yield _comment(f"==== {(source := written[0].place.source)} ====")
        lines = [_comment(written[0].comment)] if written[0].comment else []
        if any(clause.body for clause in flat):  # tabling gives each answer once, as Datalog does
            lines.append(f":- table {names[name]}/{len(relations.signatures[name])}.")
        yield "\n".join(
            [*lines, *(_clause(clause, names, relations.signatures) for clause in flat)]
        )
    yield "% ==== Facts from the rule, the board and the driver ===="
    for name, signature in relations.signatures.items():
        if name not in relations.flat:
            rows = book.facts.get(name, ()) if name in read else ()
            facts = " ".join(f"{_atom(Atom(name, row), names, {})}." for row in rows)
            yield f":- dynamic {names[name]}/{len(signature)}.\n{fill(facts, 100)}".rstrip()


def _comment(text: str) -> str:
    return "\n".join(f"% {line}".rstrip() for line in text.splitlines())


def _clause(clause: Clause, names: Mapping[str, str], signatures: Mapping[str, Signature]) -> str:
    aggregate = clause.aggregate
    counted = variables(aggregate.value, *aggregate.each) if aggregate else []
    fresh = FreshVariables(variables(clause.head, *clause.body), "X")
    spelling = _spelling(clause, counted, fresh)
    numbers = {
        v for v, sort in sorts_of(clause.body, signatures).items() if isinstance(sort, Number)
    }
    goals = [
        _atom(goal, names, spelling)
        if isinstance(goal, Atom)
        else _comparison(goal, numbers, spelling)
        for goal in _from_the_head_outwards(clause)
    ]
    head = clause.head
    if aggregate:
        items, values, result = fresh(), fresh(), fresh()
        head = Atom(head.name, (*head.arguments, result))
        hidden = "".join(
            f"{spelling[v]}^"
            for v in variables(*clause.body)
            if v not in [*variables(head), *counted]
        )
        item, *each = (spelling[variable] for variable in counted)
        if each:
            item += f"-[{', '.join(each)}]"
        goals = [f"setof({item}, {hidden}({', '.join(goals)}), {items.name})"]
        if each:
            goals.append(f"pairs_keys({items.name}, {values.name})")
        goals.append(f"{_FOLDS[aggregate.kind]}({(values if each else items).name}, {result.name})")
    text = _atom(head, names, spelling)
    return f"{text} :-\n    " + ",\n    ".join(goals) + "." if goals else f"{text}."


def _from_the_head_outwards(clause: Clause) -> list[Goal]:
    """The driver asks cell by cell, so a relation that is tied to the head goes before a walk
    over the board. Only relations move, and only forwards, which is safe for any call."""
    waiting, bound, order = list(clause.body), set(variables(clause.head)), []
    while waiting:
        goal = waiting[0]
        walks_the_board = isinstance(goal, Atom) and VOCABULARY.get(goal.name) == VOCABULARY["cell"]
        if walks_the_board and bound.isdisjoint(variables(goal)):
            relations = (g for g in waiting if isinstance(g, Atom) and not g.negated)
            goal = next((g for g in relations if bound.intersection(variables(g))), goal)
        waiting.remove(goal)
        order.append(goal)
        bound.update(variables(goal))
    return order


def _spelling(
    clause: Clause, counted: list[Variable], fresh: FreshVariables
) -> dict[Variable, str]:
    """Each variable's name in Prolog, where one that appears once starts with _."""
    uses = Counter(
        t for goal in (clause.head, *clause.body) for t in subterms(goal) if isinstance(t, Variable)
    )
    plain = {
        v: v.name if re.fullmatch(r"[A-Z]\w*", v.name, re.ASCII) else fresh().name for v in uses
    }
    return {v: f"_{name}" if uses[v] == 1 and not counted else name for v, name in plain.items()}


def _atom(atom: Atom, names: Mapping[str, str], spelling: Mapping[Variable, str]) -> str:
    call = names[atom.name]
    if atom.arguments:
        call += f"({', '.join(_term(argument, spelling) for argument in atom.arguments)})"
    return f"\\+ {call}" if atom.negated else call


def _comparison(goal: Comparison, numbers: set[Variable], spelling: Mapping[Variable, str]) -> str:
    operator, sides = goal.operator, (goal.left, goal.right)
    left, right = (_term(side, spelling) for side in sides)
    sums = [isinstance(side, Arithmetic) for side in sides]
    if operator.endswith("in"):
        test = "in_range" if isinstance(goal.right, Range) else "member"
        text = f"{test}({left}, {right})"
        return f"\\+ {text}" if operator == "not in" else text
    if operator == "==" and sums[0] != sums[1]:
        return f"{right} is {left}" if sums[0] else f"{left} is {right}"
    if any(sums) or (
        operator not in ("==", "!=") and (isinstance(goal.left, int) or goal.left in numbers)
    ):
        sign = {"==": "=:=", "!=": "=\\="}.get(operator) or _OPERATORS.get(operator, operator)
    else:
        sign = {"==": "=", "!=": "\\=="}.get(operator) or f"@{_OPERATORS.get(operator, operator)}"
    return f"{left} {sign} {right}"


def _term(term: Term, spelling: Mapping[Variable, str], nested: bool = False) -> str:
    match term:
        case Variable():
            return spelling.get(term, term.name)
        case tuple():
            return f"[{', '.join(_term(item, spelling) for item in term)}]"
        case Range():
            return _term(term.stop, spelling)
        case Arithmetic():
            sign = _OPERATORS.get(term.operator, term.operator)
            text = f"{_term(term.left, spelling, True)} {sign} {_term(term.right, spelling, True)}"
            return f"({text})" if nested else text
        case str():
            return (
                term
                if re.fullmatch(r"[a-z][a-z_]*", term) and term not in _TAKEN.split()
                else quoted(term)
            )
    return f"({term})" if nested and str(term).startswith("-") else str(term)
