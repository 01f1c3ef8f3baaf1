"""Guesses, from a file's text alone, how to call it. Nothing is run to find out."""

import re
import shlex
from collections.abc import Sequence

from life_logic.prolog.caller import PrologFile
from life_logic.wording import worded

Head = tuple[str, ...]
"""A predicate's name, then the name of each argument that is a variable, or else nothing."""

_PREDICATES_LISTED = 40
_MEANINGS = {
    "Birth": r"b|.*(birth|born|naroz).*",
    "Survival": r"s|.*(surviv|zivot).*",
    "Next": r"(next|new|nov|dalsi|out|result|after).*|.*(next|new|nova|out|[a-z][12])",
    "Columns": r"w|width|.*cols|.*columns|.*sloupc.*|sirka|maxx|xmax|size",
    "Rows": r"h|height|n?rows|numrows|.*radk[yu]|vyska|maxy|ymax",
    "Generations": r"n|k|g|gens?|steps|count|times|.*generations|pocet.*",
}
_STEPS = r"step|next|evol|tick|advance|generat|generac|dalsi|krok|transition|successor"
_RUNS = r"life|zivot|run|play|simulat|game|hra"
_PIECES = r"cell|row|neighbo|count|print|show|write|display|rule|state|value|soused|policka"
_PAIR = r"([A-Z]\w*)\s*{}\s*([A-Z]\w*)"
_SPELLINGS = {
    "[C,R]": rf"\[{_PAIR.format(',')}\]",
    "C-R": rf"(?<!abs)[(,\[]\s*{_PAIR.format('-')}\s*[,)|\]]",
    "C/R": rf"[(,\[]\s*{_PAIR.format('/')}\s*[,)|\]]",
    "(C,R)": rf"[(,\[]\s*\({_PAIR.format(',')}\)",
}


def how_to_call(file: PrologFile, heads: Sequence[Head]) -> str:
    """The file's predicates, and a command that may work."""
    predicates: dict[tuple[str, int], list[str]] = {}
    for name, *arguments in heads:
        earlier = predicates.get((name, len(arguments)), arguments)
        predicates[name, len(arguments)] = [b or a for a, b in zip(earlier, arguments, strict=True)]
    if not predicates:
        return "It defines no predicate."
    listed = [f"{name}/{arity}" for name, arity in predicates]
    more = ", ..." if len(listed) > _PREDICATES_LISTED else ""
    spelling = likely_spelling(file)
    guesses = [_guess(name, words, spelling is None) for (name, _), words in predicates.items()]
    _, goal = max(guesses, key=lambda guess: guess[0])
    command = _command(file.name, goal, spelling if "Cells" in goal else None)
    return f"It defines {', '.join(listed[:_PREDICATES_LISTED])}{more}.\nTry: {command}"


def _guess(name: str, words: Sequence[str], has_no_cells: bool) -> tuple[int, str]:
    """A goal for this predicate, and how likely it is to be the way in."""
    arguments = []
    for word in words:
        meanings = (one for one, form in _MEANINGS.items() if re.fullmatch(form, word.lower()))
        arguments.append(next((one for one in meanings if one not in arguments), "_"))
    is_a_step = re.search(_STEPS, name) is not None
    if "_" in arguments:
        arguments[arguments.index("_")] = "Cells"
    if "_" in arguments and "Next" not in arguments and is_a_step:
        arguments[len(arguments) - 1 - arguments[::-1].index("_")] = "Next"
    likelihood = (
        3 * is_a_step
        + 2 * (re.search(_RUNS, name) is not None)
        + 2 * ("Cells" in arguments)
        + 2 * ("Next" in arguments or "Generations" in arguments)
        - 3 * (re.search(_PIECES, name) is not None)
        - 2 * arguments.count("_")
        - 3 * any(word in ("Cell", "X", "Y") for word in words)
    )
    if has_no_cells:
        as_a_grid = {"Cells": "Grid", "Next": "NextGrid"}
        arguments = [as_a_grid.get(argument, argument) for argument in arguments]
    return likelihood, f"{name}({', '.join(arguments)})" if arguments else name


def likely_spelling(file: PrologFile) -> str | None:
    """The commonest spelling of a pair of variables; None where the cells seem to be in a grid."""
    code = re.sub(r"%.*|format\(.*|/\*[\s\S]*?\*/", "", file.text)
    predicates = set(re.findall(r"(?m)^\w+|\w+(?=/2\b)", code))
    counts = {spelling: len(re.findall(form, code)) for spelling, form in _SPELLINGS.items()}
    for name, _, _ in re.findall(rf"(?:\w\(|\[)\s*([a-z]\w*)\({_PAIR.format(',')}\)", code):
        if name not in predicates:
            counts[f"{name}(C,R)"] = counts.get(f"{name}(C,R)", 0) + 1
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] > len(re.findall(r"\bnth[01]\(", code)) else None


def _command(name: str, goal: str, spelling: str | None) -> str:
    words = ["life-logic", "crosscheck", "--prolog", name, "--goal", goal]
    arguments = f"world, prolog={name!r}, goal={goal!r}"
    if spelling not in (None, "[C,R]"):
        words += ["--cell-term", str(spelling)]
        arguments += f", cell_term={spelling!r}"
    return worded(cli=shlex.join(words), python=f"crosscheck({arguments})")
