"""JSON: the line that `run --format json` prints, and the file that adds the rest of the world."""

import json
import re
from collections.abc import Iterable, Iterator, Set
from typing import Any

from life_logic.errors import LifeLogicError, did_you_mean
from life_logic.formats.notation import parse_rule
from life_logic.formats.pattern import (
    FILE_VERSIONS,
    LeftOut,
    Pattern,
    Source,
    cell_in,
    collected_in_any_grid,
    collected_states,
    file_version,
    name_in_a_file,
    states_in_batches,
)
from life_logic.formats.rule_files import carrying
from life_logic.world import About, Board, Cell, ProgramText, World
from life_logic.world.cells import as_cell, batches, check_listable, in_reading_order
from life_logic.world.checks import listed, whole_number
from life_logic.world.states import States

_SIDES = ("columns", "rows", "layers")
_KEYS: dict[str, type] = {
    "generation": int,
    "population": int,
    "cells": list,
    "states": list,
    "previous": list,
    "earlier": list,
    "version": int,
    "board": dict,
    "rule": str,
    "name": str,
    "author": str,
    "comments": list,
    "program": dict,
}
_IN_WORDS = {int: "a whole number", list: "a list", dict: "an object", str: "text"}
# Millions of cells are too many to hold as lists, so long plain arrays are taken out first.
_NUMBER = r"\s*(-?[0-9]{1,18})\s*"
_CELL = re.compile(rf"\[{_NUMBER},{_NUMBER}(?:,{_NUMBER})?\]")
_BARE_CELL = _CELL.pattern.replace("(-", "(?:-")
_LONG_ARRAY = re.compile(
    rf'"(cells|previous)"\s*:\s*(\[\s*{_BARE_CELL}(?:\s*,\s*{_BARE_CELL}){{1000,}}+\s*\])'
)


def read(source: Source) -> Pattern:
    starts = [
        match.start()
        for match in re.finditer(r'^[^\S\n]*\{"generation"', source.text, re.MULTILINE)
    ]
    start = starts[-1] if len(starts) > 1 else 0
    notices = [f"The file holds {len(starts)} worlds; the last was read."] if start else []
    long: dict[str, str] = {}

    def take_out(array: re.Match[str]) -> str:
        long[array[1]] = array[2]
        return f'"{array[1]}": []' + "\n" * array[0].count("\n")

    rest = Source(
        "\n" * source.text.count("\n", 0, start) + _LONG_ARRAY.sub(take_out, source.text[start:]),
        source.name,
    )
    try:
        return _pattern(
            json.loads(rest.text, object_pairs_hook=_without_repeats, parse_float=_number),
            long,
            notices,
        )
    except json.JSONDecodeError as error:
        raise rest.error(error.pos, f"this is not JSON: {error.msg.lower()}") from None
    except (RecursionError, ValueError):
        raise LifeLogicError(
            f"{source.name} is nested too deeply, or holds a huge number."
        ) from None
    except LifeLogicError as error:
        raise type(error)(f"{source.name}: {error}") from None


def _number(text: str) -> float:
    """Parses a JSON float, as an int if it is whole: some tools write every number with a point."""
    return int(value) if (value := float(text)).is_integer() else value


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if fields.setdefault(key, value) != value:
            raise LifeLogicError(f"The key {key!r} has two values. Keep one.")
    return {key: value for key, value in fields.items() if value is not None}


def _pattern(fields: dict[str, Any], long: dict[str, str], notices: list[str]) -> Pattern:
    if fields.get("version", 1) not in FILE_VERSIONS:
        raise LifeLogicError("Only file versions 1 to 3 are known. Update life-logic.")
    for key, value in fields.items():
        if key not in _KEYS and did_you_mean(key.lower(), _KEYS.keys() - fields.keys()):
            raise LifeLogicError(f"A world has no key {key!r}. {did_you_mean(key.lower(), _KEYS)}")
        if key not in _KEYS:
            notices.append(LeftOut(f"The key {key!r} is not part of a world and was left out."))
        elif type(value) is not _KEYS[key]:
            raise LifeLogicError(f"{key!r} must be {_IN_WORDS[_KEYS[key]]}.")
    if "cells" not in fields:
        raise LifeLogicError('There is no "cells" key. Write it like {"cells": [[2, 3], [3, 3]]}.')

    def cells_at(key: str) -> Iterator[Cell]:
        if key in long:
            return map(cell_in, _CELL.finditer(long[key]))
        return map(as_cell, fields.get(key, []))

    states = _states(cells_at("cells"), fields.get("states"))
    cells, previous = states.cells, collected_in_any_grid(cells_at("previous"))
    earlier = tuple(
        collected_in_any_grid(map(as_cell, listed(some, "Each earlier generation")))
        for some in fields.get("earlier", [])
    )
    if fields.get("population", len(cells)) != len(cells):
        notices.append(
            f"The population is given as {fields['population']}, but there are {len(cells)} cells."
        )
    program = _program(fields["program"]) if "program" in fields else None
    with carrying(program):
        rule, board = parse_rule(fields["rule"]) if "rule" in fields else (None, None)
    if "board" in fields:
        named = _board(fields["board"])
        if board not in (None, named):
            raise LifeLogicError(f"The rule's board contradicts the {named} board. Keep one.")
        board = named
    about = About(
        fields.get("name", ""),
        fields.get("author", ""),
        tuple(map(str, fields.get("comments", []))),
    )
    generation = whole_number(fields.get("generation", 0), "The generation")
    return Pattern(
        cells,
        False,
        board,
        rule,
        generation,
        (previous, *earlier),
        about,
        tuple(notices),
        states,
        program,
    )


def _program(fields: dict[str, Any]) -> ProgramText:
    are_texts = all(isinstance(value, str) for value in fields.values())
    if not (are_texts and "text" in fields and fields.keys() <= {"name", "text"}):
        raise LifeLogicError('Write the program like {"name": "mine.dl", "text": "its clauses"}.')
    return ProgramText(fields["text"], fields.get("name", "program"), is_carried=True)


def _states(cells: Iterator[Cell], numbers: list[Any] | None) -> States:
    if numbers is None:
        return States(collected_in_any_grid(cells))
    listed_cells, groups = list(cells), dict[int, list[Cell]]()
    if len(listed_cells) != len(numbers):
        raise LifeLogicError(
            f"There are {len(listed_cells):,} cells and {len(numbers):,} states. Give each cell "
            "one, in the same order."
        )
    collected_in_any_grid({len(cell): cell for cell in listed_cells}.values())
    for cell, state in zip(listed_cells, numbers, strict=True):
        groups.setdefault(whole_number(state, "A state"), []).append(cell)
    return collected_states({state: collected_in_any_grid(groups[state]) for state in groups})


def _board(fields: dict[str, Any]) -> Board:
    if "kind" not in fields or not fields.keys() <= {"kind", "shift", *_SIDES}:
        raise LifeLogicError('Write the board like {"kind": "torus", "columns": 30, "rows": 20}.')
    return Board(**fields)


def line(world: World, **more: object) -> Iterator[str]:
    """The world's generation, population and cells, and any further keys, on one line."""
    check_listable(world.cells)
    yield f'{{"generation": {world.generation}, "population": {world.population}, "cells": '
    yield from _array(batches(world.cells))
    if world.rule.states > 2:
        yield ', "states": '
        yield from _array([state for _, state in some] for some in states_in_batches(world.states))
    for key, value in more.items():
        yield f', "{key}": '
        yield from _array(batches(value)) if isinstance(value, Set) else [json.dumps(value)]
    yield "}\n"


def _array(items_in_batches: Iterable[list[Any]]) -> Iterator[str]:
    yield "["
    for number, batch in enumerate(items_in_batches):
        if number:
            yield ", "
        yield json.dumps(batch)[1:-1]
    yield "]"


def write(world: World) -> Iterator[str]:
    board, about, program = world.board, world.about, world.program
    size = {} if board.is_plane else dict(zip(_SIDES, board.size, strict=False))
    shift = {"shift": board.shift} if board.is_shifted else {}
    optional = {
        "previous": world.previous,
        "earlier": list(map(in_reading_order, world.earlier)),
        "name": about.name,
        "author": about.author,
        "comments": about.comments,
        "program": program and {"name": name_in_a_file(program), "text": program.text},
    }
    return line(
        world,
        version=file_version(world),
        board={"kind": board.kind, **size, **shift},
        rule=str(world.rule),
        **{key: value for key, value in optional.items() if value},
    )
