"""Rule strings: B3/S23 in all its spellings, letters, MAP, names, and Golly's board suffixes."""

import binascii
import re
from base64 import b64decode

from life_logic.errors import LifeLogicError, did_you_mean
from life_logic.progress import notify
from life_logic.world import Board, Rule, shapes
from life_logic.world.grids import check_grid, steps_of
from life_logic.world.rule import SUFFIXES

DEFAULT_RULE = "B3/S23"

NAMED_RULES = {
    "Life": DEFAULT_RULE,
    "HighLife": "B36/S23",
    "Seeds": "B2/S",
    "Day & Night": "B3678/S34678",
    "Life without Death": "B3/S012345678",
    "2x2": "B36/S125",
    "34 Life": "B34/S34",
    "Maze": "B3/S12345",
    "Mazectric": "B3/S1234",
    "Replicator": "B1357/S1357",
    "Diamoeba": "B35678/S5678",
    "Morley": "B368/S245",
    "Anneal": "B4678/S35678",
    "Coral": "B3/S45678",
    "Long Life": "B345/S5",
    "DryLife": "B37/S23",
    "Pedestrian Life": "B38/S23",
    "Just Friends": "B2-a/S12",
    "tlife": "B3/S2-i34q",
    "Hexagonal Life": "B2/S34H",
    "HighHexLife": "B25/S34H",
    "HexLife": "B3o/S234-o6H",
    "22da": "B2/S2-mH",
}
_ALIASES = {"Conway": "Life", "Conway's Life": "Life", "Move": "Morley"}

_BOARD_LETTERS = {
    "bounded": "P",
    "torus": "T",
    "klein": "K",
    "klein-top": "K",
    "cross": "C",
    "sphere": "S",
}
_SIDE = r"([0-9]{1,9})(\*?)([-+][0-9]+)?"
_COUNTS = r"(?:[0-9]-?[ac-gi-rtuw-z]*,?)*"
_MARKED = re.compile(r"(?<=.)(history|super)\s*$", re.IGNORECASE)
_SIDES = (
    rf"b(?P<birth>{_COUNTS})(?:(?:/s?|s)(?P<survival>{_COUNTS}))?",
    rf"s(?P<survival>{_COUNTS})(?:(?:/b?|b)(?P<birth>{_COUNTS}))?",
    rf"(?P<survival>{_COUNTS})/b?(?P<birth>{_COUNTS})",
    rf"(?P<birth>{_COUNTS})/s(?P<survival>{_COUNTS})",
)


def parse_rule(text: str, grid: str | None = None) -> tuple[Rule, Board | None]:
    """The rule, and the board if the text names one. `grid` is the grid that the user asked for."""
    if grid is not None:
        check_grid(grid)
    written, colon, suffix = text.strip().partition(":")
    written = _MARKED.sub("", written)
    rule = _named(written, grid) or _map(written) or _listed(written, grid)
    if grid and rule.grid != grid:
        raise LifeLogicError(
            f"The rule {written} is for the {rule.grid} grid, which contradicts the {grid} grid. "
            "Drop one of the two."
        )
    return rule, _board(suffix.strip()) if colon else None


def marking_of(text: str) -> str | None:
    """History or Super, if the rule is one of Golly's that mark cells with further states."""
    found = _MARKED.search(text.partition(":")[0])
    return found[1].capitalize() if found else None


def names_its_grid(text: str) -> bool:
    """Whether a rule's text says which grid it is for: by a suffix, a name or a MAP's length."""
    written = text.strip().partition(":")[0].strip()
    return (
        written.startswith("MAP")
        or written.upper().endswith(("H", "V"))
        or bool(_named(written, None))
    )


def golly_has(board: Board) -> bool:
    return not board.finite or board.kind in _BOARD_LETTERS


def rule_with_board(rule: Rule, board: Board) -> str:
    """The rule as Golly writes it, with the board's suffix if Golly has that board."""
    size = {
        "sphere": f"{board.columns}",
        "klein": f"{board.columns},{board.rows}*",
        "klein-top": f"{board.columns}*,{board.rows}",
    }.get(board.kind, f"{board.columns},{board.rows}")
    # Golly refuses the hex letters, but runs the same rule as a MAP.
    text = rule.map_string() if rule.grid == "hex" and rule.positional else str(rule)
    return f"{text}:{_BOARD_LETTERS[board.kind]}{size}" if board.kind in _BOARD_LETTERS else text


def rule_name(rule: Rule) -> str:
    """The rule's notation, with its name if it is a well-known one."""
    text = str(rule)
    return text + "".join(f" ({name})" for name, known in NAMED_RULES.items() if known == text)


def _key(name: str) -> str:
    return re.sub(r"[\s_'-]", "", name.lower().replace("&", "and"))


def _named(text: str, grid: str | None) -> Rule | None:
    names = {name: name for name in NAMED_RULES} | _ALIASES
    found = [NAMED_RULES[name] for alias, name in names.items() if _key(alias) == _key(text)]
    return parse_rule(found[0], grid)[0] if found else None


def _map(text: str) -> Rule | None:
    if not text.startswith("MAP"):
        return None
    digits = text[3:].strip().rstrip("=")
    grid = {86: "square", 22: "hex", 6: "von-neumann"}.get(len(digits))
    try:
        table = b64decode(digits + "==", validate=True) if grid else b""
    except (binascii.Error, ValueError):
        grid = None
    if grid is None:
        raise LifeLogicError(
            f"The MAP rule {text[:100]} is damaged. After MAP come 86 base64 characters (square), "
            f"22 (hex) or 6 (von Neumann); here there are {len(digits)} characters."
        )
    lit = [
        entry for i, entry in enumerate(shapes.map_entries(grid)) if table[i // 8] << i % 8 & 128
    ]
    birth, survival = (
        frozenset(s for centre, s in lit if centre == side) for side in (False, True)
    )
    return Rule(grid, birth, survival)


def _listed(text: str, asked: str | None) -> Rule:
    compact = re.sub(r"\s", "", text.lower())
    by_suffix = {suffix.lower(): grid for grid, suffix in SUFFIXES.items() if suffix}
    grid = by_suffix.get(compact[-1:], asked or "square")
    compact = compact[:-1] if compact[-1:] in by_suffix else compact
    if re.search(r"[0-9]-?[ac-gi-rtuw-z]", compact):  # Golly takes _ for / in a rule with letters
        compact = compact.replace("_", "/")
    for form in _SIDES:
        if match := re.fullmatch(form, compact):
            _tell_if_it_looks_like_a_range(compact, text)
            birth, survival = (
                _side(match[side] or "", grid, text) for side in ("birth", "survival")
            )
            return Rule(grid, birth, survival)
    raise LifeLogicError(_why_not_a_rule(text[:100], compact))


def _tell_if_it_looks_like_a_range(compact: str, text: str) -> None:
    for low, high in re.findall(r"([0-9])-(?=([0-9]))", compact):
        if int(high) - int(low) > 1:
            notify(
                f"In the rule {text.strip()}, {low}-{high} means {low} and {high}, as in Golly. "
                "For the counts between, write each one."
            )


def _side(counts: str, grid: str, text: str) -> frozenset[int]:
    chosen: set[int] = set()
    most = len(steps_of(grid))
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
        named = frozenset().union(*(classes[letter] for letter in letters))
        chosen |= named if letters and not minus else shapes.with_count(grid, count) - named
    return frozenset(chosen)


def _why_not_a_rule(text: str, compact: str) -> str:
    if re.fullmatch(r"[^/]*/[^/]*/[cg]?[0-9]+|g[0-9]+/?b.*", compact):
        return f"{text} is a multi-state rule. Only two states, alive and dead, are supported."
    if re.match(r"r[0-9]+,c[0-9]", compact):
        return f"{text} is a Larger than Life rule. Only the immediate neighbours can be counted."
    if re.fullmatch(r"w[0-9]+", compact):
        return f"{text} is a one-dimensional rule. Only two-dimensional rules are supported."
    if re.fullmatch(r"[bs][0-9][^_/]*_[bs].*", compact):
        return f"{text} is not a rule string. Put / in place of _."
    if re.fullmatch(r"[0-9,]*|[bs]?[0-9/].*", compact):
        return f"Cannot read the rule {text!r}. Write it like B3/S23, or survival first like 23/3."
    mend = did_you_mean(text, NAMED_RULES) or "Write a two-state rule like B3/S23."
    return f"There is no known two-state rule called {text}. {mend}"


def _board(suffix: str) -> Board:
    match = re.fullmatch(rf"([PTKCS]){_SIDE}(?:,{_SIDE})?", re.sub(r"\s", "", suffix.upper()))
    if not match:
        raise LifeLogicError(
            f"Cannot read the board :{suffix[:100]}. Write P (bounded), T (torus), K (Klein "
            "bottle), "
            "C (cross-surface) or S (sphere), then the size, like :T30,20."
        )
    letter, width, top_twisted, shift, height, side_twisted, other_shift = match.groups()
    columns, rows = int(width), int(height or width)
    if any(int(amount[:9]) for amount in (shift, other_shift) if amount):
        raise LifeLogicError(f"Shifted boards such as :{suffix} are not supported. Drop the shift.")
    if (top_twisted and side_twisted) or (letter != "K" and (top_twisted or side_twisted)):
        raise LifeLogicError(f"The board :{suffix} has a stray *. Only one side of a K takes one.")
    if letter in "PT" and columns == rows == 0:
        return Board()
    if letter in "PT" and 0 in (columns, rows):
        raise LifeLogicError(
            f"Half-infinite boards such as :{suffix} are not supported. Give both sizes."
        )
    kind = next(kind for kind, known in _BOARD_LETTERS.items() if known == letter)
    return Board("klein-top" if top_twisted else kind, columns, rows)
