"""Builds the clingo program for a question: the files, the facts, and the rule as constraints."""

from collections.abc import Iterator
from itertools import groupby

from life_logic import limits
from life_logic.errors import LimitError
from life_logic.language.built_in import rule_file
from life_logic.search.questions import Periodic, Question, SearchOptions
from life_logic.transition.transition import Transition
from life_logic.world import Board, Box, Cell, Rule
from life_logic.world.grids import BITS
from life_logic.world.neighbourhood import all_neighbourhoods

# A situation is a shape with two more bits: the cell's state now, and in the next generation.
_NOW, _NEXT = 256, 512
_ATOMS = {_NOW: "alive(T, Cell)", _NEXT: "alive(T+1, Cell)"} | {
    bit: f"sees(T, Cell, {direction})" for direction, bit in BITS.items()
}

Condition = tuple[str, bool]


def origin_of(question: Question) -> Cell:
    """The cell that clingo knows as (0,0)."""
    bounds = question.bounds
    return (0, 0) if question.blank.board.finite else (bounds.left - 1, bounds.top - 1)


def check_size(question: Question, constraints_per_cell: int = 1) -> None:
    """Raise LimitError if the question is too large to ground."""
    box = question.in_play
    cells = box.width * box.height * question.steps
    most = min(limits.SEARCH_CELLS, limits.SEARCH_CONSTRAINTS // max(1, constraints_per_cell))
    if cells > most:
        raise LimitError(
            f"This search is too large: it has {cells:,} cells to decide ({box.width:,}x"
            f"{box.height:,} in each generation), "
            f"and the limit{' for this rule' if most < limits.SEARCH_CELLS else ''} is {most:,}. "
            "Ask for smaller bounds or fewer generations."
        )


def clingo_program(
    question: Question, options: SearchOptions, transition: Transition, board: Board
) -> str:
    """A self-contained clingo program with one answer set for each answer.

    `board` is the question's effective board.
    """
    rule = transition.rule
    generated = list(_by_position(transition) if rule.positional else _by_count(rule))
    check_size(question, len(generated))
    files = ("world.lp", question.file, "options.lp")
    sections = [
        *((f"rules/search/{name}", rule_file(f"search/{name}")) for name in files),
        (f"generated from the truth table {rule}", "\n".join(generated)),
        ("facts", "\n".join(_facts(question, options, board))),
    ]
    return "\n\n".join(f"% ==== {title} ====\n\n{text.strip()}" for title, text in sections)


def _facts(question: Question, options: SearchOptions, board: Board) -> Iterator[str]:
    rule, origin = question.blank.rule, origin_of(question)
    bounds, in_play = (
        box._replace(left=box.left - origin[0], top=box.top - origin[1])
        for box in (question.bounds, question.in_play)
    )
    yield " ".join(f"step({way}, {x}, {y})." for way, (x, y) in rule.grid.steps.items())
    yield _area("cell", in_play, board)
    yield _area("inside", bounds, board)
    if board.traits.glued:
        from life_logic.transition.joins import joins_of

        yield " ".join(
            "joined(({},{}), ({},{})).".format(*join) for join in joins_of(board, rule.grid)
        )
    yield from question.facts(origin)
    yield from options.facts(rule.grid, bounds)
    # `cornered` avoids listing every shift of an answer, but delays the first answer and conflicts
    # with a symmetry.
    if isinstance(question, Periodic) and options.count != 1 and not options.symmetry:
        yield "cornered."


def _area(relation: str, box: Box, board: Board) -> str:
    """Facts for the cells of a box that are on the board."""
    if not board.finite:
        return f"{relation}(({box.left}..{box.right}, {box.top}..{box.bottom}))."
    return " ".join(
        f"{relation}(({max(box.left, 1 + board.indent(row))}.."
        f"{min(box.right, board.columns + board.indent(row))}, {row}))."
        for row in range(box.top, box.bottom + 1)
    )


# The rule as constraints, which hold exactly when every `ruled` cell follows its truth table.


def _by_count(table: Rule) -> Iterator[str]:
    """Forbid each next state over the ranges of neighbour counts that give the other state."""
    counts = range(len(table.grid.offsets) + 1)
    thresholds: set[int] = set()
    for next_state in (True, False):
        if_dead, if_alive = (
            {count for count in counts if (count in listed) != next_state}
            for listed in (table.birth, table.survival)
        )
        either = _stretches(if_dead & if_alive, counts)
        cases: list[tuple[list[Condition], range]] = [([], stretch) for stretch in either]
        for state, wrong in ((False, if_dead), (True, if_alive)):
            own = [stretch for stretch in _stretches(wrong, counts) if stretch not in either]
            cases += [([(_ATOMS[_NOW], state)], stretch) for stretch in own]
        for conditions, stretch in cases:
            ends = {stretch.start: True, stretch.stop: False}
            ends = {count: holds for count, holds in ends.items() if count in counts[1:]}
            thresholds |= ends.keys()
            counted = [(f"at_least(T, Cell, {count})", holds) for count, holds in ends.items()]
            yield _forbidding([*conditions, *counted, (_ATOMS[_NEXT], next_state)])
    for count in sorted(thresholds):
        yield f"at_least(T, Cell, {count}) :- ruled(T, Cell), {{ sees(T, Cell, D) }} >= {count}."


def _stretches(chosen: set[int], counts: range) -> list[range]:
    runs = (list(run) for inside, run in groupby(counts, chosen.__contains__) if inside)
    return [range(run[0], run[-1] + 1) for run in runs]


def _by_position(table: Transition) -> Iterator[str]:
    """Forbid each prime implicant of the wrong situations, found by Quine-McCluskey merging."""
    bits = [_NOW, *(BITS[direction] for direction in table.grid.steps), _NEXT]
    # A cube is a mask of the bits that matter, and the values of those bits.
    cubes = set()
    for case in all_neighbourhoods(table.grid):
        now, wrong_next = _NOW if case.alive else 0, 0 if table.says(case) else _NEXT
        cubes.add((sum(bits), case.shape | now | wrong_next))
    while cubes:
        wider = set()
        for mask, on in sorted(cubes):
            idle = [bit for bit in bits if mask & bit and (mask, on ^ bit) in cubes]
            wider |= {(mask & ~bit, on & ~bit) for bit in idle}
            if not idle:
                yield _forbidding([(_ATOMS[bit], bool(on & bit)) for bit in bits if mask & bit])
        cubes = wider


def _forbidding(conditions: list[Condition]) -> str:
    literals = (atom if holds else f"not {atom}" for atom, holds in conditions)
    return f":- ruled(T, Cell), {', '.join(literals)}."
