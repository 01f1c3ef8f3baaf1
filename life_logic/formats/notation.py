"""Rule strings, such as B3/S23:T30,20: a rule in any of its spellings, and perhaps a board."""

import binascii
import re
from base64 import b64decode
from collections.abc import Iterator

from life_logic.errors import LifeLogicError, did_you_mean
from life_logic.formats.larger_than_life import (
    as_golly_sizes,
    in_mcells_spelling,
    is_larger_than_life,
    larger_than_life,
)
from life_logic.formats.rule_files import (
    SUFFIXES,
    carried_rule,
    file_at_hand,
    give_it_as_the_program,
    installed_rule,
    names_of_files,
    nearby_rule,
    places_searched,
)
from life_logic.progress import notify
from life_logic.world import CUBE, FLAT_GRIDS, HEX, PLANE, SQUARE, Board, Grid, Rule, shapes
from life_logic.world.grids import BITS, CUBES, VON_NEUMANN
from life_logic.world.rule import TableName, meaning_of, named_notations, table_rules

DEFAULT_RULE = "B3/S23"

_GRID_BY_LETTER = {grid.suffix.lower(): grid for grid in FLAT_GRIDS if grid.suffix}
# A grid's letter comes before or after the number of states.
_GRID_LETTER = re.compile(rf"[{''.join(_GRID_BY_LETTER)}](?=(?:/[cg]?[0-9]+)?$)")
_ROW_ABOVE = {"nw": 4, "n": 2, "ne": 1}
_COUNTS = r"(?:[0-9]-?[ac-gi-rtuw-z]*,?)*"
_MARKED = re.compile(r"(?<=.)(history|super)\s*$", re.IGNORECASE)
_CUBE_COUNTS = r"(?:[0-9]{1,3}(?:\.\.[0-9]{1,3})?(?:,|(?![0-9])))*"
_WITH_STATES = (
    r"(?P<lists>[^/]*/[^/]*)/[cg]?(?P<states>[0-9]{1,9})",
    r"(?P<lists>[bs].*?)(?:/c|/?g)(?P<states>[0-9]{1,9})",
    r"[cg](?P<states>[0-9]{1,9})/?(?P<lists>[bs].*)",
)
_LISTS = (
    rf"b(?P<birth>{_COUNTS})(?:(?:/s?|s)(?P<survival>{_COUNTS}))?",
    rf"s(?P<survival>{_COUNTS})(?:(?:/b?|b)(?P<birth>{_COUNTS}))?",
    rf"(?P<survival>{_COUNTS})/b?(?P<birth>{_COUNTS})",
    rf"(?P<birth>{_COUNTS})/s(?P<survival>{_COUNTS})",
)

_BOARD_LETTERS = {
    "bounded": "P",
    "torus": "T",
    "klein": "K",
    "klein-top": "K",
    "cross": "C",
    "sphere": "S",
    "strip": "P",
    "tube": "T",
}
_ENDLESS_KINDS = {"P": "strip", "T": "tube"}
_BOARD_SIDE = r"([0-9]{1,9})(\*?)([-+][0-9]{1,10})?"


def parse_rule(text: str, grid: Grid | None = None) -> tuple[Rule, Board | None]:
    """The rule, and the board if the text names one. `grid` is the grid that the user asked for."""
    written, colon, suffix = without_marking(text).strip().partition(":")
    rule = text.rule if isinstance(text, TableName) else carried_rule(written)
    rule = rule or _string_or_lookalike(written, grid)
    rule = rule or nearby_rule(written) or _named(written, grid) or installed_rule(written)
    if rule is None:
        raise LifeLogicError(_why_not_a_rule(written))
    if grid and rule.grid != grid and not (grid == CUBE and rule.grid.has_layers):
        raise LifeLogicError(
            f"The rule {written} is for the {rule.grid} grid, which contradicts the {grid} grid. "
            "Change the rule or the grid."
        )
    if marking := marking_of(text):
        rule = marked_rule(rule, marking) or rule
    board = board_of(suffix.strip()) if colon else None
    if board and is_larger_than_life(written):
        board = as_golly_sizes(board, rule.grid)
    return rule, board


def rule_string(text: str, grid: Grid | None = None) -> Rule | None:
    """The rule that a text spells out; None if it is in no notation. Raises if it has a fault."""
    rule = _map(text) or _wolfram(text) or _cubic(text)
    return rule or larger_than_life(text) or _listed(text, grid)


def _string_or_lookalike(text: str, grid: Grid | None) -> Rule | None:
    try:
        return rule_string(text, grid)
    except LifeLogicError:  # a rule file's name may start as a rule string does, as MAPle.rule
        if rule := nearby_rule(text) or installed_rule(text):
            return rule
        raise


def marking_of(text: str) -> str | None:
    """History or Super, if the rule is one of Golly's that mark cells with further states."""
    written = text.partition(":")[0].strip()
    found = _MARKED.search(written)
    if found is None or (isinstance(text, TableName) and text.rule != meaning_of(written)):
        return None
    if carried_rule(written) or nearby_rule(written):  # the name is that of a rule file
        return None
    is_known = meaning_of(written[: found.start()]) is not None
    return found[1].capitalize() if is_known or not installed_rule(written) else None


def without_marking(text: str) -> str:
    """A rule's text without its History or Super."""
    if not marking_of(text):
        return text
    written, colon, suffix = text.partition(":")
    return _MARKED.sub("", written) + colon + suffix


def marked_rule(plain: Rule, marking: str) -> Rule | None:
    """The named rule that runs this one with its marks, as LifeHistory does Life; if any does."""
    names = (name for name, known in named_notations().items() if known == str(plain))
    return table_rules().get(next(names, "") + marking)


def names_a_board(text: str) -> bool:
    """Whether a rule's text has a suffix for its board, as B3/S23:T30,20 has."""
    return ":" in text


def names_its_grid(text: str) -> bool:
    """Whether a rule's text says which grid it is for: by a suffix, a name or a MAP's length."""
    written = text.strip().partition(":")[0].strip()
    return (
        written.startswith(("MAP", "3D", "3d"))
        or is_larger_than_life(written)
        or written[-1:].lower() in _GRID_BY_LETTER
        or meaning_of(written) is not None
        or any(find(written) for find in (carried_rule, nearby_rule, installed_rule))
    )


def rule_with_board(rule: Rule, board: Board) -> str:
    """The rule as Golly writes it, with the board's suffix if Golly has that board."""
    if rule.grid.is_wide:
        suffix = suffix_of(board) if golly_has(board, rule.grid) else ""
        return (in_mcells_spelling(rule) or str(rule)) + suffix
    # Golly refuses the hex letters, but runs the same rule as a MAP.
    text = rule.map_string() if rule.grid.has_hexagons and rule.positional else str(rule)
    return re.sub(r"^B(.*)/S(.*)/C", r"\2/\1/", text) + suffix_of(board)


def rule_name(rule: Rule) -> str:
    """The rule's notation, with its name if it is a well-known one."""
    text = str(rule)
    names = named_notations()
    return text + "".join(f" ({name})" for name, known in names.items() if known == text)


def _named(text: str, grid: Grid | None) -> Rule | None:
    meaning = meaning_of(text)
    return parse_rule(meaning, grid)[0] if isinstance(meaning, str) else meaning


def _map(text: str) -> Rule | None:
    if not text.startswith("MAP"):
        return None
    grids, digits, states = {86: SQUARE, 22: HEX, 6: VON_NEUMANN}, text[3:].strip(), 2
    counted = re.fullmatch(r"(.*)/[CG]?([0-9]{1,9})", digits)  # but / and 3 are base64 too
    if counted and len(digits.rstrip("=")) not in grids:
        digits, states = counted[1], int(counted[2])
    digits = digits.rstrip("=")
    grid = grids.get(len(digits))
    try:
        table = b64decode(digits + "==", validate=True) if grid else b""
    except (binascii.Error, ValueError):
        grid = None
    if grid is None:
        raise LifeLogicError(
            f"The MAP rule {text[:100]} is damaged. After MAP come 86 base64 characters (square), "
            f"22 (hex) or 6 (von Neumann); here there are {len(digits)} characters."
        )
    entries = shapes.map_entries(grid, with_states=states > 2)
    lit = [entry for i, entry in enumerate(entries) if table[i // 8] << i % 8 & 128]
    birth, survival = (
        frozenset(s for centre, s in lit if centre == side) for side in (False, True)
    )
    return Rule(grid, birth, survival, states)


def _wolfram(text: str) -> Rule | None:
    """Parses a one-dimensional rule such as W110. As in Golly, each row is the next generation."""
    found = re.fullmatch(r"[Ww]([0-9]{1,9})", text.strip())
    if not found:
        return None
    number = int(found[1])
    if number % 2 or number > 254:
        raise LifeLogicError(
            f"{text} cannot be drawn row by row. As in Golly, a one-dimensional rule needs an even "
            "number from 0 to 254."
        )

    def is_listed(shape: int) -> bool:
        place = sum(worth for way, worth in _ROW_ABOVE.items() if shape & BITS[way])
        return bool(number >> place & 1)

    every_shape = frozenset(shapes.all_shapes(SQUARE))
    return Rule(SQUARE, frozenset(filter(is_listed, every_shape)), every_shape)


def _cubic(text: str) -> Rule | None:
    compact = re.sub(r"\s", "", text.lower())
    if not compact.startswith("3d"):
        return None
    lists, states = _without_states(compact[2:])
    found = re.fullmatch(rf"({_CUBE_COUNTS})/({_CUBE_COUNTS})([fvceh]?)", lists)
    if not found:
        raise LifeLogicError(
            f"Cannot read the rule {text[:100]!r}. Write it like 3D4,5/5: survival, then birth."
        )
    suffix = found[3].upper().replace("V", "F")  # von Neumann's neighbours share a face
    if suffix == "H":
        raise LifeLogicError(
            f"The H of {text[:100]} asks for the hexahedral neighbourhood, which cannot be run "
            "here. Use F (faces), C (corners), E (edges), or no letter for all 26 neighbours."
        )
    grid = next(grid for grid in CUBES if grid.suffix == suffix)
    return Rule.from_counts(_cube_counts(found[2]), _cube_counts(found[1]), grid, states)


def _cube_counts(side: str) -> Iterator[int]:
    for low, high in re.findall(r"([0-9]+)(?:\.\.([0-9]+))?", side):
        if high and int(high) < int(low):
            raise LifeLogicError(f"The counts {low}..{high} run backwards. Write {high}..{low}.")
        yield from range(int(low), int(high or low) + 1)


def _without_states(compact: str) -> tuple[str, int]:
    """Splits a rule's text into its lists and its number of states (2 if not given)."""
    for form in _WITH_STATES:
        if found := re.fullmatch(form, compact):
            return found["lists"], int(found["states"])
    return compact, 2


def _compact(text: str) -> tuple[str, Grid | None]:
    """A rule's text in lower case without spaces or suffix, and the grid that the suffix names."""
    compact, grid = re.sub(r"\s", "", text.lower()), None
    if letter := _GRID_LETTER.search(compact):
        grid = _GRID_BY_LETTER[letter[0]]
        compact = compact[: letter.start()] + compact[letter.end() :]
    if re.search(r"[0-9]-?[ac-gi-rtuw-z]", compact):  # Golly takes _ for / in a rule with letters
        compact = compact.replace("_", "/")
    return compact, grid


def _listed(text: str, asked: Grid | None) -> Rule | None:
    compact, named = _compact(text)
    grid = named or asked or SQUARE
    lists, states = _without_states(compact)
    for form in _LISTS:
        if match := re.fullmatch(form, lists):
            _tell_if_it_looks_like_a_range(compact, text)
            birth, survival = (
                _shapes_in(match[side] or "", grid, text) for side in ("birth", "survival")
            )
            return Rule(grid, birth, survival, states)
    return None


def _tell_if_it_looks_like_a_range(compact: str, text: str) -> None:
    for low, high in re.findall(r"([0-9])-(?=([0-9]))", compact):
        if int(high) - int(low) > 1:
            notify(
                f"In the rule {text.strip()}, {low}-{high} means {low} and {high}, as in Golly. "
                "For the counts between, write each one."
            )


def _shapes_in(counts: str, grid: Grid, text: str) -> frozenset[int]:
    chosen: set[int] = set()
    most = grid.neighbours
    if grid.has_layers and re.fullmatch(r"[0-9,]*", counts) and re.search(r"1[0-9]|,", counts):
        raise LifeLogicError(
            f"On the cube a count can have two digits, so {text} is not clear. Write it like "
            "3D4,5/5: survival, then birth."
        )
    if "," in counts and re.search(r"[0-9]{2}", counts):
        raise LifeLogicError(f"The rule {text} has a count above {most}. Put a comma after each.")
    for digit, minus, letters in re.findall(r"([0-9])(-?)([a-z]*)", counts):
        count = int(digit)
        if count > most:
            raise LifeLogicError(
                f"The rule {text} has the count {count}, but a cell on the {grid} grid has "
                f"{most} neighbours. Use counts from 0 to {most}."
            )
        classes = shapes.letters(grid, count)
        if unknown := [letter for letter in letters if letter not in classes]:
            raise LifeLogicError(
                f"The rule {text} has {count}{unknown[0]}, but on the {grid} grid {count} takes "
                + (f"only the letters {', '.join(sorted(classes))}." if classes else "no letters.")
            )
        if not grid.has_shapes:
            chosen.add(count)
            continue
        named = frozenset().union(*(classes[letter] for letter in letters))
        chosen |= named if letters and not minus else shapes.with_count(grid, count) - named
    return frozenset(chosen)


def _why_not_a_rule(written: str) -> str:
    text, (compact, _) = written[:100], _compact(written)
    if written.endswith(SUFFIXES):
        return f"{text} names a file, and not a rule. To run it, {give_it_as_the_program()}."
    if re.fullmatch(r"[bs][0-9][^_/]*_[bs].*", compact):
        return f"{text} is not a rule string. Put / in place of _."
    if re.fullmatch(r"[0-9,]*|[bs]?[0-9/].*", compact):
        return f"Cannot read the rule {text!r}. Write it like B3/S23, or survival first like 23/3."
    known = [*named_notations(), *table_rules(), *names_of_files()]
    mend = file_at_hand(text) or did_you_mean(text, known) or "Write one like B3/S23 or B2/S345/C4."
    return f"There is no known rule called {text}. {mend}\n{places_searched(text)}"


def golly_has(board: Board, grid: Grid) -> bool:
    """Whether a rule string can give Golly this board."""
    if grid.is_wide and board.finite:  # it would widen a narrower one
        return min(board.size) >= 2 * grid.reach
    if board.layers:  # its 3D.lua has only a torus with equal sides
        return board.kind == "torus" and len(set(board.size)) == 1
    return board.is_plane or board.kind in _BOARD_LETTERS


def suffix_of(board: Board) -> str:
    """The board's suffix, colon included. Empty for the plane or a board that Golly lacks."""
    if board.kind not in _BOARD_LETTERS:
        return ""
    width = _side_text(board.columns, board.kind == "klein-top", board.shift[0])
    height = _side_text(board.rows, board.kind == "klein", board.shift[1])
    size = width if board.traits.is_square else f"{width},{height}"
    return f":{_BOARD_LETTERS[board.kind]}{size}"


def _side_text(length: int, is_twisted: bool, shift: int) -> str:
    return f"{length}{'*' if is_twisted else ''}{f'{shift:+}' if shift else ''}"


def board_of(suffix: str) -> Board:
    """The board that follows a rule's colon, as T30,20 does."""
    match = re.fullmatch(
        rf"([PTKCS]){_BOARD_SIDE}(?:,{_BOARD_SIDE})?", re.sub(r"\s", "", suffix.upper())
    )
    if not match:
        raise LifeLogicError(
            f"Cannot read the board :{suffix[:100]}. Write P (bounded), T (torus), K (Klein "
            "bottle), C (cross-surface) or S (sphere), then the size, like :T30,20."
        )
    letter, width, top_twisted, across, height, side_twisted, down = match.groups()
    columns, rows = int(width), int(height or width)
    shift = int(across or 0), int(down or 0)
    if (top_twisted and side_twisted) or (letter != "K" and (top_twisted or side_twisted)):
        raise LifeLogicError(f"The board :{suffix} has a stray *. Only one side of a K takes one.")
    if letter in _ENDLESS_KINDS and 0 in (columns, rows):
        kind = _ENDLESS_KINDS[letter] if columns or rows else PLANE.kind
    elif top_twisted:
        kind = "klein-top"
    else:
        kind = next(kind for kind, known in _BOARD_LETTERS.items() if known == letter)
    if kind == "klein-top":
        shift = _klein_shift(shift[0], columns), shift[1]
    elif kind == "klein":
        shift = shift[0], _klein_shift(shift[1], rows)
    return Board(kind, columns, rows, shift=shift)


def _klein_shift(written: int, side: int) -> int:
    """The shift that Golly gives reversed edges: 1, unless their length is odd or divides it."""
    return 1 if side and side % 2 == 0 and written % side else 0
