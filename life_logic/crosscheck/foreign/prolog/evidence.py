"""What a program's text suggests of its worlds: their form, size, symbols and spelling.

The file's own sample boards are the best evidence, and come first.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import combinations, permutations
from math import isqrt
from typing import NamedTuple

from life_logic import limits
from life_logic.crosscheck.foreign.interface import BITS, Stated, Symbols
from life_logic.crosscheck.foreign.prolog.outline import (
    ARITHMETIC,
    DIRECTIVE,
    UPDATES,
    Clause,
    Outline,
    is_a_list_cell,
    is_a_message,
    numbers_in,
)
from life_logic.crosscheck.foreign.terms import (
    Compound,
    Key,
    Literal,
    Term,
    atom_text,
    holes_in,
    is_constant,
    parts_of,
    shape_of,
    subterms,
    templates_for,
    text_of,
)
from life_logic.crosscheck.transcripts.transcript import Size
from life_logic.language.template import Template, with_values
from life_logic.world import Box

_MOST_SYMBOLS, _MOST_SPELLINGS, _MOST_RIVALS = 3, 3, 4
_LONGEST_SYMBOL = 20
_MOST_SIZES = 6
_SIDES = range(3, 301)


class Packing(NamedTuple):
    """Goals that turn Grid into Board, and NextBoard into NextGrid, where rows are no lists."""

    pack: str
    unpack: str


class Sample(NamedTuple):
    """A world that is written in the program."""

    variable: str
    """Cells, Grid or List."""
    symbols: tuple[Term, ...] = ()
    """The symbols of its cells, the rarer first."""
    size: Size | None = None
    cell: Term = ()
    packing: Packing | None = None


def sample_in(term: Term) -> Sample | None:
    """What kind of world the term is, if it looks like one."""
    items = () if is_a_list_cell(term) else parts_of(term)
    rows = [_row_of(item) for item in items]
    is_a_rectangle = len(rows) >= 3 and len(set(map(len, rows))) == 1 and len(rows[0]) >= 3
    if is_a_rectangle and (symbols := _symbols_among([symbol for row in rows for symbol in row])):
        return Sample("Grid", symbols, (len(rows[0]), len(rows)), packing=_packing_of(term))
    if not isinstance(term, tuple) or not term:
        return None
    if len(term) >= 9 and (symbols := _symbols_among(list(term))):
        return Sample("List", symbols, (len(term), 1))
    has_numbers = all(sum(isinstance(part, int) for part in subterms(one)) >= 2 for one in term)
    if has_numbers and len({shape_of(item, keeps_words=False) for item in term}) == 1:
        return Sample("Cells", cell=term[0]) if holes_in(shape_of(term[0], False)) <= 3 else None
    return None


def _row_of(term: Term) -> tuple[Term, ...]:
    if isinstance(term, Literal):
        return tuple(term.text[1:-1])
    return tuple(term) if isinstance(term, str) else parts_of(term)


def _packing_of(board: Term) -> Packing | None:
    """For rows such as "..#" and r(0,0,1), in a list or in a term."""
    row = parts_of(board)[0]
    if isinstance(board, tuple) and isinstance(row, tuple):
        return None
    if isinstance(row, Compound):
        pack = f"findall(Row, (member(Line, Grid), Row =.. [{atom_text(row.name)}|Line]), Lines)"
        unpack = "findall(Line, (member(Row, NextLines), Row =.. [_|Line]), NextGrid)"
    else:
        reader = {str: "atom_chars", Literal: "string_chars"}.get(type(row), "=")
        pack, unpack = f"maplist({reader}, Lines, Grid)", f"maplist({reader}, NextLines, NextGrid)"
    if isinstance(board, Compound):
        return Packing(
            f"{pack}, Board =.. [{atom_text(board.name)}|Lines]",
            f"NextBoard =.. [_|NextLines], {unpack}",
        )
    return Packing(with_values(pack, Lines="Board"), with_values(unpack, NextLines="NextBoard"))


def _symbols_among(cells: list[Term]) -> tuple[Term, ...]:
    counts = Counter(cells)
    if len(counts) > 2 or not all(map(is_constant, counts)):
        return ()
    return tuple(symbol for symbol, _ in reversed(counts.most_common()))


# Sizes


class Sizes:
    def __init__(self, outline: Outline, samples: list[Sample]) -> None:
        self.outline, self.samples = outline, samples

    @cached_property
    def of_samples(self) -> tuple[Size, ...]:
        sizes: list[Size] = []
        for sample in self.samples:
            if sample.size:
                sizes += (
                    [sample.size] if sample.variable == "Grid" else self._foldings(sample.size[0])
                )
        return tuple(size for size in dict.fromkeys(sizes) if _is_a_size(size))[:_MOST_SIZES]

    def _foldings(self, length: int) -> list[Size]:
        widths = [*self._numbers, isqrt(length)]
        return [(width, length // width) for width in widths if length % width == 0]

    @cached_property
    def _number_facts(self) -> dict[Key, list[int]]:
        """The numbers of each predicate that is one fact, such as size(12, 9) or width(20)."""
        only = [clauses[0] for clauses in self.outline.clauses.values() if len(clauses) == 1]
        facts = {one.head.key: _whole_numbers(one.head) for one in only if not one.goals}
        return {key: some for key, some in facts.items() if some and all(n in _SIDES for n in some)}

    @cached_property
    def suggested(self) -> tuple[Size, ...]:
        """Sizes from facts, and then from any number."""
        sides = [numbers[0] for numbers in self._number_facts.values() if len(numbers) == 1]
        sizes = [*self.declared, *permutations(sides[:3], 2), *zip(sides, sides, strict=True)]
        sizes += [(side + more, side + more) for side in self._numbers[:3] for more in (0, 1)]
        sizes += permutations(self._numbers[:2], 2)
        found = dict.fromkeys((columns, rows) for columns, rows in sizes)
        return tuple(filter(_is_a_size, found))[: 2 * _MOST_SIZES]

    @cached_property
    def declared(self) -> tuple[Size, ...]:
        """The sizes that facts give beyond doubt, and those that two between/3 walk through."""
        numbers = [number for some in self._number_facts.values() for number in some]
        sizes = list(permutations(numbers, 2)) if len(numbers) == 2 else []
        if len(numbers) == 1 and numbers[0] - 1 not in self._numbers:
            sizes.append((numbers[0], numbers[0]))
        for columns, rows in self._walks:
            sizes += permutations((len(columns), len(rows)), 2)
        return tuple(dict.fromkeys(filter(_is_a_size, sizes)))

    @cached_property
    def declared_square(self) -> Box | None:
        for columns, rows in self._walks:
            if columns == rows and [len(rows)] in self._number_facts.values():
                return Box(rows.start, rows.start, len(rows), len(rows))
        return None

    @cached_property
    def _walks(self) -> list[list[range]]:
        """The two ranges of each clause that goes through a board."""
        walks = (list(self._ranges_in(clause)) for clause in self.outline.all_clauses)
        return [ranges for ranges in walks if len(ranges) == 2]

    def _ranges_in(self, clause: Clause) -> Iterator[range]:
        values: dict[Term, int] = {}
        for goal in clause.goals:
            numbers = self._number_facts.get(goal.key, [])
            if len(numbers) == len(goal.arguments):
                values |= dict(zip(goal.arguments, numbers, strict=True))
            if goal.key == ("between", 3):
                low, high = (values.get(end, end) for end in goal.arguments[:2])
                if low in (0, 1) and isinstance(low, int) and isinstance(high, int) and high > 3:
                    yield range(low, high + 1)

    @cached_property
    def _numbers(self) -> list[int]:
        """The numbers that could be a side, the commonest first. 3 is too often a count."""
        goals = [goal for one in self.outline.all_clauses for goal in (one.head, *one.goals)]
        numbers = [n for goal in goals if not is_a_message(goal) for n in _outside_lists(goal)]
        return [n for n, _ in Counter(numbers).most_common() if n in _SIDES and n > 3]


def _whole_numbers(term: Term) -> list[int]:
    return [part for part in subterms(term) if isinstance(part, int)]


def _outside_lists(term: Term) -> Iterator[int]:
    if isinstance(term, int):
        yield term
    for part in term.arguments if isinstance(term, Compound) else ():
        yield from _outside_lists(part)


def _is_a_size(size: Size) -> bool:
    return all(side in _SIDES for side in size) and size[0] * size[1] <= limits.SOUP_CELLS


# Forms, symbols and spellings


class Form(NamedTuple):
    """One way for a term to hold a world."""

    variable: str
    """Cells, Grid or List."""
    cell_term: Template = Template()
    symbols: Symbols = BITS
    packing: Packing | None = None


class Evidence:
    def __init__(self, outline: Outline, stated: Stated) -> None:
        self.outline, self.stated = outline, stated

    @cached_property
    def data(self) -> list[Term]:
        """Every term that the program handles, but for its arithmetic and its messages."""
        goals = list(self.outline.seen_calls.values())
        for clause in self.outline.all_clauses:
            goals += [clause.head, *(() if clause.head.key == DIRECTIVE else clause.goals)]
        goals = [one for one in goals if not (one.name in ARITHMETIC or is_a_message(one))]
        return [term for goal in goals for part in goal.arguments for term in subterms(part)]

    @cached_property
    def samples(self) -> list[Sample]:
        directives = [clause.goals for clause in self.outline.clauses.get(DIRECTIVE, ())]
        found = [one for one in map(sample_in, [*self.data, *subterms(tuple(directives))]) if one]
        if any(sample.variable == "Grid" for sample in found):
            return [one for one in found if one.variable != "List"]  # those are its rows
        return found

    @cached_property
    def sizes(self) -> Sizes:
        return Sizes(self.outline, self.samples)

    @cached_property
    def forms(self) -> list[Form]:
        """The forms that a world may have, the likeliest first."""
        dense = [Form(name, symbols=pair) for name in ("Grid", "List") for pair in self.symbols]
        packings = dict.fromkeys(one.packing for one in self.samples if one.packing)
        texts = [Form("Grid", symbols=self.symbols[0], packing=one) for one in packings]
        sparse = [
            Form("Cells", spelling, pair)
            for spelling in self.spellings
            for pair in (self.symbols if spelling.has("S") else [BITS])
        ]
        if self.stated.cell_term or self.stated.symbols:
            return sparse if self.stated.cell_term else [*texts, *dense]
        sampled = {sample.variable for sample in self.samples}
        if "Grid" in sampled or "List" in sampled:
            first = "Grid" if "Grid" in sampled else "List"
            return sorted([*texts, *dense, *sparse], key=lambda form: form.variable != first)
        if any(name in ("nth0", "nth1") for name, _ in self.outline.sites):
            return [*dense, *sparse]
        return [*sparse, *dense] if sampled else [*sparse[:1], *dense, *sparse[1:]]

    @cached_property
    def symbols(self) -> list[Symbols]:
        """Pairs that may stand for alive and dead, in either order."""
        if self.stated.symbols:
            return [self.stated.symbols]
        sampled = [one.symbols for one in self.samples if len(one.symbols) == 2]
        rivals = self._rival_words().most_common(_MOST_SYMBOLS)
        words = [pair for pair, _ in rivals]
        bits: tuple[Term, ...] = (1, 0)
        are_words_likelier = not sampled and any(places > 1 for _, places in rivals)
        pairs = [*words, bits] if are_words_likelier else [*sampled, bits, *words]
        distinct: dict[frozenset[Term], Symbols] = {}
        for first, second in pairs:
            symbols = BITS if {first, second} == set(bits) else (text_of(first), text_of(second))
            distinct.setdefault(frozenset((first, second)), symbols)
        return list(distinct.values())[: _MOST_SYMBOLS + 1]

    def _rival_words(self) -> Counter[tuple[Term, ...]]:
        """Pairs of words that stand in the same places, each with the number of such places."""
        places: dict[object, set[Term]] = defaultdict(set)
        for clause in self.outline.all_clauses:
            for place, word in _words_in(clause):
                places[place].add(word)
        pairs = [
            pair
            for words in places.values()
            if len(words) <= _MOST_RIVALS
            for pair in combinations(sorted(words, key=text_of), 2)
        ]
        # Among equals, the pair that comes first is the one whose words are used most.
        uses = Counter(filter(is_constant, self.data))
        return Counter(sorted(pairs, key=lambda pair: -uses[pair[0]] - uses[pair[1]]))

    @cached_property
    def cell_shapes(self) -> list[Term]:
        """Shapes with two or three holes, which may be cells."""
        sampled = [sample.cell for sample in self.samples if sample.variable == "Cells"]
        written = [term for term in self.data if _may_be_a_cell(term)]
        written += self._pairs_with_a_bar()
        counts = Counter(shape_of(term, keeps_words=False) for term in [*sampled * 3, *written])
        known = {*self.outline.clauses, *((name, 1) for name in UPDATES)}
        shapes = [shape for shape, _ in counts.most_common() if holes_in(shape) in (2, 3)]
        return sorted(shapes, key=lambda shape: isinstance(shape, Compound) and shape.key in known)

    def _pairs_with_a_bar(self) -> Iterator[Term]:
        """Such as [R|C], where C is a number and not the rest of a list."""
        for clause in self.outline.all_clauses:
            numbers = numbers_in(clause, self.outline.numeric)
            for term in subterms((clause.head, *clause.goals)):
                if is_a_list_cell(term) and parts_of(term)[1] in numbers:
                    yield term

    @cached_property
    def spellings(self) -> list[Template]:
        if self.stated.cell_term:
            return [self.stated.cell_term]
        pairs = [shape for shape in self.cell_shapes if holes_in(shape) == 2][:_MOST_SPELLINGS]
        triples = [shape for shape in self.cell_shapes if holes_in(shape) == 3][:2]
        found = templates_for([*pairs, *triples])
        return [template for template in found if not template.has("T")] or [Template()]


def _words_in(clause: Clause) -> Iterator[tuple[object, Term]]:
    """Each short atom or string among a clause's arguments, with the place where it stands."""
    if clause.head.key == DIRECTIVE:
        return
    for goal in (goal for goal in (clause.head, *clause.goals) if not is_a_message(goal)):
        owner = clause.head.key if goal.name in ("=", "==") else goal.key
        for position, argument in enumerate(goal.arguments):
            for word in argument, *parts_of(argument):
                if isinstance(word, str | Literal) and len(text_of(word)) <= _LONGEST_SYMBOL:
                    yield (owner, position), word


def _may_be_a_cell(term: Term) -> bool:
    if isinstance(term, Compound) and term.name == "[|]":
        return not any(map(parts_of, term.arguments)) and isinstance(term.arguments[1], int)
    if isinstance(term, Compound) and term.name == ".":  # a field of a dict
        return False
    return len(parts_of(term)) in (2, 3) and holes_in(shape_of(term)) >= 2
