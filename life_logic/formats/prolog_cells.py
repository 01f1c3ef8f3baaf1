"""Cells as a Prolog file has them: one list, or a fact for each."""

import re
from collections import Counter
from collections.abc import Iterator

from life_logic.formats.matrix import notices_if_two_wide
from life_logic.formats.pattern import Pattern, Source, collected_in_any_grid
from life_logic.formats.prolog_list import Tokens, cell_tokens, cells_of_term
from life_logic.world import Cell

_MEANS_ALIVE = ("alive", "live", "living", "live_cell", "alive_cell", "zije", "on", "cell")
_START = re.compile(r"\s*(?::-|/\*|\(\s*-?[0-9]|\{\s*\(|\w+\s*=\s*[\[{])")
_COMMENT = re.compile(r"%.*|/\*[\s\S]*?\*/")
_NUMBERS = re.compile(r"[\[(]\s*[-+]?[0-9]+(?:\s*,\s*[-+]?[0-9]+)*\s*[\])]")
_FACT = re.compile(r"\s*[a-z]\w*\([^+]*\)\s*\.(?:\s|\Z)")


def is_prolog(body: str) -> bool:
    """Whether a text looks like Prolog. A leading list or % comment is recognised elsewhere."""
    return bool(_START.match(body) or _FACT.match(body))


def lists_triples(source: Source, is_expected: bool) -> bool:
    """Whether every cell has three numbers. Unless `is_expected`, a likely matrix gives False."""
    code = _COMMENT.sub("", source.text)
    if not is_expected and re.search(r"[({]\s*[-+]?[0-9]", code):  # cell(2,3,1) is alive
        return False
    numbers: list[str] = []
    for group in _NUMBERS.finditer(code):
        if group[0].count(",") != 2:
            return False
        numbers += re.findall(r"[-+]?[0-9]+", group[0])
    are_no_bits = 3 * sum(number not in ("0", "1") for number in numbers) > len(numbers)
    return bool(numbers) and (is_expected or are_no_bits)


def read(source: Source, on_the_cube: bool = False) -> Pattern:
    name = _predicate_of_cells(source)
    tokens, cells = cell_tokens(source, on_the_cube), list[Cell]()
    passed_over: dict[str, int] = {}
    has_a_list = False
    while tokens.ahead:
        offset, first = tokens.offset, tokens.ahead
        if first.isidentifier() and source.text[offset + len(first) :][:80].lstrip()[:1] == "=":
            tokens.take()
            tokens.take()
        elif first == ":" or (first[0].islower() and first != name):
            if first != ":":
                passed_over.setdefault(first, offset)
            _skip_the_clause(tokens)
            continue
        more = cells_of_term(tokens)
        if cells and (has_a_list or len(more) > 1):
            raise source.error(offset, "this is a second list of cells", "Keep only one.")
        cells += more
        has_a_list = len(more) > 1
        if tokens.ahead in (".", ",", ";"):
            tokens.take()
        elif tokens.ahead not in ("", name, "(", "["):
            raise tokens.unexpected("the end of the list" if has_a_list else "a full stop")
    notices = [
        source.left_out(offset, f"the facts of {other} were not taken for live cells")
        for other, offset in passed_over.items()
    ]
    if name and name not in _MEANS_ALIVE and not has_a_list:
        notices.append(f"The facts of {name} were read as the live cells.")
    notices += () if on_the_cube else notices_if_two_wide(cells)
    return Pattern(collected_in_any_grid(cells), False, notices=tuple(notices))


def _predicate_of_cells(source: Source) -> str | None:
    heads = Counter(_heads(cell_tokens(source)))
    if "" in heads:
        return None
    likely = [name for name in _MEANS_ALIVE if name in heads]
    return next(iter(likely or [name for name, _ in heads.most_common() if name != "dead"]), None)


def _heads(tokens: Tokens) -> Iterator[str]:
    """The name that each clause starts with; an empty one for a list."""
    while tokens.ahead:
        if tokens.ahead != ":":
            first = tokens.take()
            if not (first[0].islower() and tokens.ahead != "="):
                yield ""
                return
            yield first
        _skip_the_clause(tokens)


def _skip_the_clause(tokens: Tokens) -> None:
    while tokens.take() not in (".", ""):
        pass
