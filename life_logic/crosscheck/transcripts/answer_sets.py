"""Finds the generations of a run in what clingo printed.

The relation that holds the world is picked by its form and its name, never by whether it agrees.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import replace
from math import prod
from typing import NamedTuple

from life_logic.crosscheck.transcripts.rows import DEAD_WORDS, LIVE_WORDS
from life_logic.crosscheck.transcripts.transcript import Transcript
from life_logic.errors import LifeLogicError
from life_logic.formats.pattern import Source
from life_logic.wording import in_a_list
from life_logic.world import Box, Cell, bounding_box

AnswerSet = frozenset[str]

_ATOM = re.compile(r'(?:"(?:[^"\\]|\\.)*+"|[^\s"])++')
_TERM = re.compile(r"-?_*[a-z][\w']*(?:\(.*\))?|\(.*\)|-?[0-9]+|\".*\"")
_RESULT = re.compile(r"(?m)^(SATISFIABLE|UNSATISFIABLE|UNKNOWN|OPTIMUM FOUND)\s*$")
_ANSWER = re.compile(r"(?m)^Answer: [0-9]+\b.*\n(.*)")
_MAY_HAVE_MORE = re.compile(r'(?m)^Models +: [0-9]+\+|"More": *"yes"')

_NUMBER = re.compile(r"(?<=[(,])-?[0-9]{1,10}(?=[,)])")
_NEXT_WORDS = frozenset(["next", "later", "new", "after", "succ", "result", "out", "lives"])
_NOW_WORDS = frozenset(["now", "current", "cur", "old", "before", "init", "initial", "start"])
_TIME_WORDS = frozenset(["time", "step", "t", "gen", "generation", "moment", "tick", "timestep"])
_WORKING_WORDS = re.compile(
    r"born|birth|die|surviv|stay|neighbo|count|crowd|adjacent|offset|delta|dir|size|dim"
)
_MOST_GENERATIONS = 100_000


def answer_sets(source: Source) -> list[AnswerSet] | None:
    """The different answer sets, or None if this is not clingo's output. Raises if it has none."""
    text = source.text.replace("\r\n", "\n")
    if re.search(r'"Solver": *"\w*clingo', text):
        results, answers = _from_json(source)
    else:
        results, answers = _RESULT.findall(text), _from_text(text)
        if not (results or _ANSWER.search(text)):
            return None
    if "UNSATISFIABLE" in results:
        raise LifeLogicError(
            f"{source.name} says UNSATISFIABLE: the program has no answer set for its start, so "
            "it gives no next generation. A Life has exactly one for every start. Look for a "
            "constraint that fails, or a relation that depends on its own negation."
        )
    if len(results) > 1:
        raise LifeLogicError(f"{source.name} has several runs of clingo. Check one at a time.")
    if not (answers and results):
        raise LifeLogicError(
            f"{source.name} is clingo's output, but shows no whole answer set. Let clingo finish, "
            "with no --quiet, and save all that it prints."
        )
    return list(dict.fromkeys(answers))


def may_have_more(source: Source) -> bool:
    """Whether clingo stopped without looking for further answer sets."""
    return _MAY_HAVE_MORE.search(source.text) is not None


def _from_text(text: str) -> list[AnswerSet]:
    if headed := _ANSWER.findall(text):
        return [frozenset(_ATOM.findall(line)) for line in headed]
    if re.search(r"(?m)^Solving\.\.\.", text):
        return []
    answers, is_in_a_message = [], False
    for line in _RESULT.split(text)[0].split("\n")[:-1]:
        atoms = _ATOM.findall(line)
        is_an_answer = not line.startswith(" ") and all(map(_TERM.fullmatch, atoms))
        if is_an_answer and (atoms or not is_in_a_message):  # an empty line ends each warning
            answers.append(frozenset(atoms))
        is_in_a_message = not is_an_answer
    return answers


def _from_json(source: Source) -> tuple[list[str], list[AnswerSet]]:
    start = re.search(r"(?m)^\s*\{", source.text)  # warnings may come first
    try:
        report, _ = json.JSONDecoder().raw_decode(source.text[start.end() - 1 if start else 0 :])
        witnesses = [one for call in report["Call"] for one in call.get("Witnesses", [])]
        return [str(report["Result"])], [frozenset(map(str, one["Value"])) for one in witnesses]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise LifeLogicError(
            f"{source.name} looks like clingo's JSON, but is not whole. Save all that "
            "clingo --outf=2 prints."
        ) from None


# The run in one answer set


class _Relation(NamedTuple):
    form: str
    """An atom with _ for each number, such as holds(alive(_,_),_)."""
    rows: frozenset[tuple[int, ...]]

    @property
    def arity(self) -> int:
        return len(next(iter(self.rows)))

    def has_any(self, words: Set[str]) -> bool:
        parts = re.findall(r"[A-Z]?[a-z]+", self.form.replace("cell", " "))  # as in deadcell
        return any(part.lower() in words for part in parts)

    @property
    def is_of_the_dead(self) -> bool:
        return self.has_any(DEAD_WORDS | {"not"}) or self.form.startswith("-")

    def values(self, place: int) -> set[int]:
        return {row[place] for row in self.rows}


def atom_readings(atoms: Iterable[str], name: str) -> list[Transcript]:
    """The parses as lists of cells, then again with a size if the atoms tell a board."""
    relations = [part for whole in _relations(atoms) for part in _by_state(whole)]
    boards = [one for one in relations if _is_a_board(one, relations)]
    worlds = [
        one
        for one in relations
        if one.arity in (2, 3) and one not in boards and _may_hold_live_cells(one)
    ]
    timed = _likeliest([one for one in worlds if one.arity == 3])
    if timed:
        readings = list(_through_time(timed[0], relations)) if len(timed) == 1 else []
    else:
        readings = [(one, None) for one in _one_step(worlds)]
    if not readings:
        forms = in_a_list([one.form for one in timed or relations][:8] or ["no atoms"])
        raise LifeLogicError(
            f"Cannot tell which atoms of {name} are the live cells: it has {forms}. With #show, "
            "keep one relation with time, such as alive(X,Y,T), or two, such as now(X,Y) and "
            "next(X,Y)."
        )
    told = _board_told(boards, relations)
    boxed = [(one, told or box) for one, box in readings]
    on_a_board = [_on(box, one) for one, box in boxed if box and _fits(box, one)]
    return [one for one, _ in readings] + on_a_board


def _relations(atoms: Iterable[str]) -> list[_Relation]:
    rows = defaultdict(set)
    for atom in atoms:
        if numbers := _NUMBER.findall(atom):
            rows[_NUMBER.sub("_", atom)].add(tuple(map(int, numbers)))
    return [_Relation(form, frozenset(rows[form])) for form in sorted(rows)]


def _by_state(relation: _Relation) -> list[_Relation]:
    """Splits a relation whose last number is the state, 0 or 1, of every cell of a board."""
    if relation.arity in (3, 4) and relation.values(-1) == {0, 1} and _gives_each_a_value(relation):
        before, _, after = relation.form.rpartition("_")
        return [
            _Relation(before + word + after, frozenset(r[:-1] for r in relation.rows if r[-1] == n))
            for n, word in enumerate(["dead", "alive"])
        ]
    return [relation]


def _is_full(rows: Set[tuple[int, ...]]) -> bool:
    """Whether the rows fill a box that starts at 0 or 1, and that is large enough for a board."""
    spans = [range(min(values), max(values) + 1) for values in zip(*rows, strict=True)]
    is_roomy = sum(len(span) >= 3 for span in spans) >= 2
    starts = {span.start for span in spans}
    return is_roomy and starts <= {0, 1} and len(rows) == prod(map(len, spans))


def _gives_each_a_value(relation: _Relation) -> bool:
    keys = {row[:-1] for row in relation.rows}
    return len(keys) == len(relation.rows) and _is_full(keys)


def _is_a_board(relation: _Relation, relations: Sequence[_Relation]) -> bool:
    is_named_a_state = relation.has_any(LIVE_WORDS | DEAD_WORDS | _NOW_WORDS | _NEXT_WORDS)
    is_full = relation.arity in (2, 3) and _is_full(relation.rows)
    return is_full and not is_named_a_state and len(relations) > 1


def _may_hold_live_cells(relation: _Relation) -> bool:
    is_a_count = relation.arity == 3 and _gives_each_a_value(relation)
    is_working = is_a_count or _WORKING_WORDS.search(relation.form.lower())
    return not (relation.is_of_the_dead or is_working)


def _likeliest(relations: list[_Relation]) -> list[_Relation]:
    return [one for one in relations if one.has_any(LIVE_WORDS)] or relations


def _through_time(
    world: _Relation, relations: Sequence[_Relation]
) -> Iterator[tuple[Transcript, Box | None]]:
    """A parse for each place that time may have, with the board if the dead cells fill it."""
    dead = [one.rows for one in relations if one.arity == 3 and one.is_of_the_dead]
    either = world.rows.union(*dead)
    places = [2, 0, 1]
    if pair := re.search(r"[(,]\w*\(_,_\)", world.form):  # a cell in a term of its own
        places = [0] if re.search(r"[(,]_[,)]", world.form[: pair.start() + 1]) else [2]
    for place in places:
        times = world.values(place) | _times_told(world, place, relations)
        if min(times) in (0, 1) and max(times) <= _MOST_GENERATIONS:
            cells = defaultdict(set)
            for row in world.rows:
                cells[row[place]].add(row[:place] + row[place + 1 :])
            run = [frozenset(cells[time]) for time in range(min(times), max(times) + 1)]
            letters = ["X", "Y"]
            letters.insert(place, "T")
            has_a_gap = not all(run[: max(world.values(place)) - min(times)])
            firsts = (0,) if min(times) == 0 else (0, 1)
            board = {row[:place] + row[place + 1 :] for row in either}
            box = bounding_box(board) if dead and _is_full(board) else None
            yield _reading(run, _spelled(world, letters), firsts, int(has_a_gap)), box


def _times_told(world: _Relation, place: int, relations: Sequence[_Relation]) -> set[int]:
    """Later times that other atoms show. A generation with nothing alive has no atoms itself."""
    times: set[int] = set()
    for other in relations:
        if other.arity == 3 and other.is_of_the_dead:
            times |= other.values(place)
        elif other.form.removesuffix("(_)") in _TIME_WORDS and min(other.values(0)) in (0, 1):
            times |= other.values(0)
    return {time for time in times if time > min(world.values(place))}


def _one_step(worlds: list[_Relation]) -> list[Transcript]:
    later = [one for one in worlds if one.has_any(_NEXT_WORDS)]
    others = [one for one in worlds if one not in later]
    now = [one for one in others if one.has_any(_NOW_WORDS)] or _likeliest(others)
    if len(worlds) == 2 and not later:
        if len({re.sub("[0-9]", "", one.form) for one in worlds}) == 1:  # gen0 and gen1
            now = worlds[:1]
        later = [one for one in worlds if one not in now]
        if not later:  # their names do not tell which comes first
            return [replace(_of(pair, (0,)), oddness=1) for pair in (worlds, worlds[::-1])]
    if len(now) > 1 or len(later) > 1 or not worlds:
        return []
    if now and later:
        return [_of([*now, *later], (0,))]
    if later:
        return [_of(later, (1,))]
    return [_of(now, (0,) if now[0].has_any(_NOW_WORDS) else (0, 1))]


def _of(relations: Sequence[_Relation], firsts: tuple[int, ...]) -> Transcript:
    words = " and ".join(_spelled(one, ["X", "Y"]) for one in relations)
    return _reading([one.rows for one in relations], words, firsts)


def _reading(
    run: Sequence[frozenset[Cell]], words: str, firsts: tuple[int, ...], oddness: int = 0
) -> Transcript:
    return Transcript(tuple(run), (0,) * len(run), atoms=words, firsts=firsts, oddness=oddness)


def _spelled(relation: _Relation, letters: Sequence[str]) -> str:
    remaining = iter(letters)
    return re.sub(r"(?<=[(,])_(?=[,)])", lambda _: next(remaining, "_"), relation.form)


def _board_told(boards: Sequence[_Relation], relations: Sequence[_Relation]) -> Box | None:
    """The board, from a relation that lists its cells, or from the dead cells with the live."""
    boxes = {bounding_box(one.rows) for one in boards if one.arity == 2}
    if not boxes and any(one.is_of_the_dead for one in relations):
        states = [one for one in relations if one.has_any(LIVE_WORDS) or one.is_of_the_dead]
        cells = {row for one in states if one.arity == 2 for row in one.rows}
        boxes = {bounding_box(cells)} if cells and _is_full(cells) else set()
    return boxes.pop() if len(boxes) == 1 else None


def _fits(box: Box, reading: Transcript) -> bool:
    return all(box.holds(cell) for cell in reading.generations[0])


def _on(box: Box, reading: Transcript) -> Transcript:
    generations = tuple(
        frozenset((column - box.left + 1, row - box.top + 1) for column, row in cells)
        for cells in reading.generations
    )
    return replace(reading, generations=generations, size=(box.width, box.height))
