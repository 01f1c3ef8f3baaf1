"""Fact files: a whole world in the rule language's own syntax."""

import re
from collections.abc import Iterator
from typing import Any

from life_logic.errors import Fault, LifeLogicError, TextError, did_you_mean
from life_logic.formats.notation import parse_rule
from life_logic.formats.pattern import Pattern, Source, collected
from life_logic.language.clauses import Atom, Clause, Term, Value
from life_logic.language.pydatalog_reader import parse_clauses
from life_logic.wording import worded
from life_logic.world import About, Board, Cell, Rule, World
from life_logic.world.cells import batches

VERSION = 1

_FORMS: dict[str, list[tuple[Value, ...]]] = {
    "alive": [((2, 3),)],
    "was_alive": [((2, 3),)],
    "board": [("bounded", 10, 10), ("plane",)],
    "rule": [("B3/S23",)],
    "birth_config": [(3,)],
    "survival_config": [(2,)],
    "generation": [(0,)],
    "name": [("Glider",)],
    "author": [("Richard Guy",)],
    "comment": [("It moves.",)],
    "file_version": [(VERSION,)],
}
_REPEATABLE = ("alive", "was_alive", "comment", "birth_config", "survival_config")

# Millions of cells are too many for `ast`, so the plainest lines are taken out before it runs.
_NUMBER = r"[ \t]*(-?(?:0|[1-9][0-9]{0,17}))[ \t]*"
_CELL_LINE = rf"^[ \t]*\+[ \t]*%s\([ \t]*\[{_NUMBER},{_NUMBER}\][ \t]*\)[ \t]*(?:#.*)?$"


def read(source: Source) -> Pattern:
    rest, cells = source.text, {}
    for name in ("alive", "was_alive"):
        line = re.compile(_CELL_LINE % name, re.MULTILINE)
        cells[name] = collected((int(match[1]), int(match[2])) for match in line.finditer(rest))
        rest = line.sub("", rest)
    facts = _facts(rest, source.name)

    def values(name: str) -> list[Any]:
        return [fact.arguments[0] for fact in facts[name]]

    for name, plain in cells.items():
        if facts[name]:
            cells[name] = collected(cell for group in (plain, values(name)) for cell in group)
    board, rule = _board_and_rule(facts)
    return Pattern(
        cells["alive"],
        is_picture=False,
        board=board,
        rule=rule,
        generation=sum(values("generation")),
        previous=cells["was_alive"],
        about=About("".join(values("name")), "".join(values("author")), tuple(values("comment"))),
    )


def _facts(text: str, source: str) -> dict[str, list[Atom]]:
    clauses, faults = parse_clauses(text, source)
    facts: dict[str, list[Atom]] = {name: [] for name in _FORMS}
    for clause in clauses:
        if fault := _fault_of(clause, facts):
            faults.append(fault)
        elif clause.head.name in _REPEATABLE or not facts[clause.head.name]:
            facts[clause.head.name].append(clause.head)
    if faults:
        raise TextError(*sorted(faults, key=lambda fault: fault.place.line)[:20])
    return facts


def _fault_of(clause: Clause, earlier: dict[str, list[Atom]]) -> Fault | None:
    fact = clause.head
    if clause.body:
        mend = worded(
            cli="Pass clauses with --program.",
            python="Pass clauses with program=.",
            studio="Put clauses in the editor under Clauses.",
        )
        return Fault(fact.place, "a pattern holds facts only", mend)
    if fact.name not in _FORMS:
        mend = did_you_mean(fact.name, _FORMS) or f"A pattern can hold: {', '.join(_FORMS)}."
        return Fault(fact.place, f"a pattern has no fact called {fact.name}", mend)
    if _form(fact.arguments) not in map(_form, _FORMS[fact.name]):
        examples = " or ".join(f"+{Atom(fact.name, form)}" for form in _FORMS[fact.name])
        return Fault(
            fact.place, f"{fact.name} has the wrong arguments", f"Write it like {examples}."
        )
    if fact.name == "file_version" and fact.arguments != (VERSION,):
        return Fault(fact.place, f"only file version {VERSION} is known", "Update life-logic.")
    if fact.name not in _REPEATABLE and earlier[fact.name] not in ([], [fact]):
        cause = f"this contradicts line {earlier[fact.name][0].place.line}"
        return Fault(fact.place, cause, "Keep one of the two.")
    return None


def _form(term: Term) -> object:
    return tuple(map(_form, term)) if isinstance(term, tuple) else type(term)


def _board_and_rule(facts: dict[str, list[Atom]]) -> tuple[Board | None, Rule | None]:
    board = rule = None
    lists: dict[str, list[int]] = {"birth_config": [], "survival_config": []}
    for fact in (fact for name in ("board", "rule", *lists) for fact in facts[name]):
        arguments: Any = fact.arguments
        try:
            if fact.name == "board":
                board = Board(*arguments)
            elif fact.name == "rule":
                rule, suffix = parse_rule(arguments[0])
                if board and suffix and board != suffix:
                    raise LifeLogicError(f"This rule's board contradicts the {board} board.")
                board = board or suffix
            elif facts["rule"]:
                raise LifeLogicError("There is a rule fact already. Keep either it or the lists.")
            else:
                lists[fact.name].append(arguments[0])
                rule = Rule.from_counts(lists["birth_config"], lists["survival_config"])
        except LifeLogicError as error:
            raise TextError(Fault(fact.place, str(error))) from None
    return board, rule


def write(world: World) -> Iterator[str]:
    board, about = world.board, world.about
    facts: list[tuple[str, tuple[Value, ...]]] = [
        ("file_version", (VERSION,)),
        *([("name", (about.name,))] if about.name else []),
        *([("author", (about.author,))] if about.author else []),
        *(("comment", (comment,)) for comment in about.comments),
        ("board", (board.kind, board.columns, board.rows) if board.finite else (board.kind,)),
        ("rule", (str(world.rule),)),
        ("generation", (world.generation,)),
    ]
    yield from (f"+{Atom(name, arguments)}\n" for name, arguments in facts)
    for name, cells in (("alive", world.cells), ("was_alive", world.previous)):
        for batch in batches(cells):
            yield _lines(name, batch)


def _lines(name: str, cells: list[Cell]) -> str:
    return "".join(f"+{name}([{column}, {row}])\n" for column, row in cells)
