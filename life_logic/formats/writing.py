"""Writes a world in a format, and says what the format would lose of it."""

import gzip
from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path

from life_logic.errors import LifeLogicError
from life_logic.files import whole_file
from life_logic.formats import FORMATS, WRITABLE
from life_logic.formats.golly import is_a_rule_string, why_golly_differs
from life_logic.formats.notation import DEFAULT_RULE, golly_has
from life_logic.wording import in_a_list, option, worded
from life_logic.world import About, World, bounding_box
from life_logic.world.bit_planes import changed
from life_logic.world.cells import expanded

_GOLLYS = ("rle", "macrocell")
PICTURES = ("png", "svg", "gif")
_BY_SUFFIX = {suffix: name for name, known in WRITABLE.items() for suffix in known.suffixes} | {
    f".{name}": name for name in PICTURES
}


def format_by_suffix(path: str) -> str | None:
    return _BY_SUFFIX.get(Path(path.lower().removesuffix(".gz")).suffix)


def format_for(path: str | None, to: str | None = None) -> str:
    """The format that `to` names, or else the one that the path's suffix does, or else RLE."""
    names = (*WRITABLE, *PICTURES)
    if to is not None:
        if to not in names:
            raise LifeLogicError(f"There is no format called {to}. Use {', '.join(names)}.")
        return to
    found = "rle" if path is None else format_by_suffix(path)
    if found is None:
        populations = worded(cli=" For populations, add --format csv.", python="")
        raise LifeLogicError(
            f"Cannot tell a format from the name {path}. End the name with "
            f"{', '.join(_BY_SUFFIX)}, or use {option('to')} with {', '.join(WRITABLE)}."
            + populations
        )
    return found


def obstacle(world: World, name: str) -> str | None:
    """Why a format cannot hold this world; None if it can."""
    known, rule = WRITABLE[name], world.rule
    if rule.grid.dimensions not in known.dimensions:
        return f"is not for the {rule.grid} grid"
    if rule.states > 2 and not known.has_states:
        return f"has two states, and this world has {rule.states}"
    if name in _GOLLYS and (why := why_golly_differs(world, name)):
        return f"cannot hold this world under {rule}, which has birth on 0: {why}"
    if name in _GOLLYS and rule.table and is_a_rule_string(rule.table.name):
        return (
            f"names a rule file in its header, where Golly would take {rule} for a rule string. "
            "Give the rule file another name"
        )
    return None


def check_can_hold(world: World, name: str) -> None:
    """Raise if the format cannot hold this world, naming the formats that can."""
    if name in WRITABLE and (lack := obstacle(world, name)):
        others = [
            one for one in WRITABLE if "rule" in WRITABLE[one].keeps and not obstacle(world, one)
        ]
        raise LifeLogicError(
            f"The {name} format {lack}. The formats {in_a_list(others)} can hold it."
        )


def written(world: World, name: str) -> Iterator[str]:
    """The world's text in a format, piece by piece."""
    if name != "macrocell":  # every other format lists the cells
        world = changed(world, expanded)
    pieces: Iterator[str] = FORMATS[name].function("write")(world)
    return pieces


def losses(world: World, name: str) -> list[str]:
    """A notice, if reading the format back would not give this world."""
    known, box = WRITABLE[name], bounding_box(world.cells)
    if known.implied_board.finite:
        moves = world.board.box != known.implied_board.box
    else:
        moves = box is not None and (box.left, box.top) != (0, 0)
    has = {
        "rule": str(world.rule) != DEFAULT_RULE,
        "clauses": world.program is not None,
        "board": world.board != known.implied_board,
        "position": moves,
        "generation": world.generation > 0,
        "memory": bool(world.past),
        "name and comments": world.about != About(),
    }
    keeps = known.keeps
    if world.program and "clauses" in keeps:  # what clauses remember is written with them
        keeps |= {"memory"}
    if name == "rle3":
        from life_logic.formats.rle3 import keeps_position

        has["position"] = not keeps_position(world)
        keeps -= {"position"}
    memory = " (alive_ago)" if world.earlier else " (was_alive)"
    details = {"rule": f" ({world.rule})", "board": f" ({world.board})", "memory": memory}
    lost = [f"the {part}{details.get(part, '')}" for part in has if has[part] and part not in keeps]
    if not lost:
        return []
    return [
        f"The {name} format does not keep {', '.join(lost)}. A .dl or .json file keeps everything."
    ]


def cautions(world: World, name: str) -> list[str]:
    """A notice if Golly would open the file on a different board."""
    if name not in (*_GOLLYS, "rle3") or golly_has(world.board, world.rule.grid):
        return []
    return [f"Golly has no {world.board} board, so only life-logic opens this file on it."]


def encoded(pieces: Iterable[str | bytes]) -> Iterable[bytes]:
    return (piece.encode(errors="replace") if isinstance(piece, str) else piece for piece in pieces)


def write_file(path: str | PathLike[str], pieces: Iterable[str | bytes]) -> None:
    """Write a file whole or not at all, gzipped if its name ends in .gz."""
    with whole_file(path) as file:
        if str(path).lower().endswith(".gz"):
            with gzip.GzipFile("", "wb", 6, file, mtime=0) as zipped:
                zipped.writelines(encoded(pieces))
        else:
            file.writelines(encoded(pieces))
