"""A local program as one of Golly's rule files, written from its transition.

A table is the smaller form where the cell's own state tells which neighbours matter, and the only
one that Golly draws as hexagons. A tree is smaller where several kinds of neighbour are counted.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import PurePath
from typing import NamedTuple

from life_logic import limits
from life_logic.automaton import Automaton, computes
from life_logic.engines.circuit.decision_tree import branchings
from life_logic.errors import LifeLogicError, LimitError, NotLocalError
from life_logic.formats import writing
from life_logic.formats.golly import BUILT_INTO_GOLLY, is_a_rule_string, marks_a_named_rule
from life_logic.formats.notation import golly_has, parse_rule, rule_name
from life_logic.formats.pattern import name_in_a_file, one_line
from life_logic.language.program import reads_lists
from life_logic.memory_tuning import collector_paused
from life_logic.progress import heartbeat
from life_logic.transition.bdd import managing
from life_logic.transition.diagram import Diagram, Input
from life_logic.transition.transition import Transition
from life_logic.wording import counted
from life_logic.world import HEX, PLANE, SQUARE, ProgramText, Rule, World
from life_logic.world.grids import VON_NEUMANN
from life_logic.world.rule import Table, meaning_of

_NEIGHBOURHOODS = {SQUARE: "Moore", HEX: "hexagonal", VON_NEUMANN: "vonNeumann"}
_CENTRE = "c"
_OFFSETS = {_CENTRE: SQUARE.origin, **SQUARE.steps}
_TREE_CORNERS, _TREE_SIDES = ("nw", "ne", "sw", "se"), ("n", "w", "e", "s")
_LONGEST_NAME = 60
_NOT_IN_A_NAME = re.compile(r"[^A-Za-z0-9_+-]+")


_Level = list[tuple[int, ...]]
"""A level's nodes. A node has a child for each state: a node of the next level, by its index."""
_Path = tuple[tuple[int, ...], ...]
"""For each cell in turn, the states that lead along one branch."""


class _StateDiagram(NamedTuple):
    """A diagram that branches on a cell's whole state, as Golly's rule files do.

    It has a level for each cell, with the root alone in the first. Equal nodes are merged. The
    children of the last level are next states.
    """

    levels: list[_Level]

    def paths(self, depth: int = 0, node: int = 0) -> Iterator[tuple[_Path, int]]:
        """Each way from a node to a next state, with that state."""
        if depth == len(self.levels):
            yield (), node
            return
        branches: dict[int, list[int]] = {}
        for state, child in enumerate(self.levels[depth][node]):
            branches.setdefault(child, []).append(state)
        for child, states in branches.items():
            for rest, result in self.paths(depth + 1, child):
                yield (tuple(states), *rest), result


def export(world: World, automaton: Automaton, name: str | None = None) -> str:
    """The rule file. Golly finds it by its name, so it must be saved as that, with .rule."""
    if name is not None:
        _check_spelling(name)
    try:
        transition = _transition_for(world, automaton)
        name = _usual_name(automaton, transition) if name is None else name
        _check_is_free(name, transition)
        body = _table(transition) or _tree(transition)
    except (LimitError, NotLocalError) as obstacle:
        raise LifeLogicError(
            f"{automaton.program.source} cannot be written as a rule file for Golly. {obstacle}"
        ) from None
    sections = [_heading(name, automaton), body, _names(automaton.rule), _colours(automaton.rule)]
    if world.cells:
        sections.append(_pattern(name, world, automaton))
    return "\n\n".join("\n".join(lines) for lines in sections if lines) + "\n"


def _usual_name(automaton: Automaton, transition: Transition) -> str:
    name = PurePath(automaton.program.source).stem
    if reads_lists(automaton.program):
        name += f"-{automaton.rule}"
    name = _NOT_IN_A_NAME.sub("-", name)[:_LONGEST_NAME].strip("-") or "program"
    return _set_apart(name) if _other_meaning(name, transition) else name


def _set_apart(name: str) -> str:
    return f"my-{name}"[:_LONGEST_NAME]


def _check_spelling(name: str) -> None:
    if not 0 < len(name) <= _LONGEST_NAME or _NOT_IN_A_NAME.search(name):
        raise LifeLogicError(
            f"{name!r:.80} cannot name a rule for Golly. Use up to {_LONGEST_NAME} letters, "
            "digits and the signs _ + -."
        )


def _check_is_free(name: str, transition: Transition) -> None:
    if meaning := _other_meaning(name, transition):
        raise LifeLogicError(
            f"{name} cannot name this rule: in a pattern's header it is read as {meaning}. Use "
            f"another name, such as {_set_apart(name)}."
        )


def _other_meaning(name: str, transition: Transition) -> str | None:
    """What life-logic or Golly would run under this name, in place of the exported file."""
    if is_a_rule_string(name):
        return "a rule string"
    if name.lower() in map(str.lower, BUILT_INTO_GOLLY):
        return "a rule that is built into Golly"
    if known := meaning_of(name):
        rule = parse_rule(known)[0] if isinstance(known, str) else known
        is_same = rule.grid == transition.grid and computes(transition, rule)
        return None if is_same else f"the built-in rule {rule_name(rule)}, which is another"
    return "a built-in rule with marks" if marks_a_named_rule(name) else None


def _transition_for(world: World, automaton: Automaton) -> Transition:
    """The transition. Raises if Golly would not run it, or this world, to the same cells."""
    if automaton.rule.grid not in _NEIGHBOURHOODS:
        raise NotLocalError(
            f"It is for the {automaton.rule.grid} grid, and a rule file is for the square, hex or "
            "von-neumann grid."
        )
    if automaton.memory:
        raise NotLocalError(
            f"It looks {counted(automaton.memory, 'generation')} back, and a rule file has no "
            "memory. Define next_state, and keep the past in further states."
        )
    on_the_plane = automaton.on(PLANE)
    if not on_the_plane.why_not_local and on_the_plane.transition.births_from_nothing:
        raise NotLocalError(
            "A cell is born in empty space (birth on 0), which Golly's RuleLoader never steps. "
            "Leave such a cell in state 0."
        )
    transition = on_the_plane.local_transition()
    if world.cells:
        if not golly_has(automaton.effective_board, automaton.rule.grid):
            raise NotLocalError(
                f"Golly has no {world.board} board. Use another, or leave the pattern out."
            )
        automaton.local_transition()  # raises if the board's edges make a difference
    return transition


def _heading(name: str, automaton: Automaton) -> list[str]:
    program = automaton.program
    source = one_line(name_in_a_file(ProgramText(program.text, program.source)))
    lists = f", with the lists of {automaton.rule}" if reads_lists(program) else ""
    return [f"@RULE {name}", "", f"Written by life-logic from the clauses of {source}{lists}."]


def _table(transition: Transition) -> list[str] | None:
    """A line for each path of the diagram that changes a cell; None if they are too many."""
    places = [_CENTRE, *transition.grid.steps]  # clockwise from north, as in a table
    # Reading order is nearest to that of the transition's own diagrams, and so the least work.
    asked = [_CENTRE, *sorted(transition.grid.steps, key=lambda place: _OFFSETS[place][::-1])]
    try:
        diagram = _state_diagram(transition, asked)
    except LimitError:
        return None
    # A cell that matches no line keeps its state.
    changes = ((path, result) for path, result in diagram.paths() if path[0] != (result,))
    paths = list(islice(changes, limits.GOLLY_LINES + 1))
    if len(paths) > limits.GOLLY_LINES:
        return None
    variables = _variables(asked, [path for path, _ in paths])
    lines = [
        "@TABLE",
        f"n_states:{transition.states}",
        f"neighborhood:{_NEIGHBOURHOODS[transition.grid]}",
        "symmetries:none",
    ]
    for (_, states), variable in variables.items():
        lines.append(f"var {variable}={{{','.join(map(str, states))}}}")
    lines.append(f"# {','.join(places)},next")
    for path, result in paths:
        states_at = dict(zip(asked, path, strict=True))
        entries = [variables.get((one, states_at[one]), str(states_at[one][0])) for one in places]
        lines.append(",".join([*entries, str(result)]))
    return lines


def _variables(places: list[str], paths: list[_Path]) -> dict[tuple[str, tuple[int, ...]], str]:
    """A name for each set of states in each place. One name in two places would bind them."""
    variables = {}
    for index, place in enumerate(places):
        sets = sorted({path[index] for path in paths if len(path[index]) > 1})
        for number, states in enumerate(sets, start=1):
            variables[place, states] = f"{place}{number}"
    return variables


def _tree(transition: Transition) -> list[str]:
    corners = () if transition.grid == VON_NEUMANN else _TREE_CORNERS
    places = [*corners, *_TREE_SIDES, _CENTRE]
    try:
        diagram = _state_diagram(transition, places)
    except LimitError as error:
        raise LimitError(
            f"It is too large for a table of {limits.GOLLY_LINES:,} lines, and for a tree. {error} "
            "Use fewer states, or tell fewer of them apart in a neighbour."
        ) from None
    nodes = list(_node_lines(diagram))
    sizes = {"states": transition.states, "neighbors": len(places) - 1, "nodes": len(nodes)}
    return ["@TREE", *(f"num_{what}={size}" for what, size in sizes.items()), *nodes]


def _node_lines(diagram: _StateDiagram) -> Iterator[str]:
    """Each node's height and children, from the bottom up. The nodes are numbered from 0."""
    first_child, written = 0, 0
    for height, level in enumerate(reversed(diagram.levels), start=1):
        for children in level:
            yield " ".join(map(str, [height, *(first_child + child for child in children)]))
        first_child, written = written, written + len(level)


def _names(rule: Rule) -> list[str]:
    names = enumerate(rule.table.state_names if rule.table else ())
    lines = [f"{state} {name}" for state, name in names if name]
    return ["@NAMES", *lines] if lines else []


def _colours(rule: Rule) -> list[str]:
    lines = [
        " ".join(map(str, [state, *bytes.fromhex(colour.removeprefix("#"))]))
        for state, colour in enumerate(rule.table.colours if rule.table else ())
        if colour
    ]
    return ["@COLORS", *lines] if lines else []


def _pattern(name: str, world: World, automaton: Automaton) -> list[str]:
    """The world as an RLE under the new rule, in a section that Golly skips."""
    table = Table(name, automaton.program.text, automaton.program.source, ())
    rule = Rule(world.rule.grid, frozenset(), frozenset(), automaton.states, table)
    named = replace(world, board=automaton.effective_board, rule=rule, program=None, past=())
    return ["@PATTERN", *"".join(writing.written(named, "rle")).splitlines()]


def _state_diagram(transition: Transition, places: Sequence[str]) -> _StateDiagram:
    """The diagram that asks about these places in turn. They must be all that it reads."""
    inputs, states = sorted(transition.interior_inputs, key=Input.rank), transition.states
    questions = [[one for one in inputs if one.cell == _OFFSETS[place]] for place in places]
    planes = _reordered(transition.interior, [one for some in questions for one in some])
    found = branchings(planes, states, questions, limits.GOLLY_BRANCHES)
    if found is None or states * sum(len(one.children) for one in found) > limits.GOLLY_BRANCHES:
        raise LimitError(f"Its diagram has more than {limits.GOLLY_BRANCHES:,} branches.")
    levels = [list(map(tuple, children[:, classes].tolist())) for classes, children in found]
    return _merged(levels, states)


def _reordered(diagrams: Sequence[Diagram], order: list[Input]) -> list[Diagram]:
    """The same functions, with their inputs asked in this order."""
    _check_size(sum(len(diagram.nodes) for diagram in diagrams))
    with managing() as manager, collector_paused():
        for one in order:
            manager.input(one)
        functions, nodes = [], 0
        for diagram in diagrams:
            heartbeat()
            functions.append(manager.function_of(diagram))
            nodes += functions[-1].node_count()
            _check_size(nodes)
            manager.make_room()
        return list(map(manager.diagram_of, functions))


def _check_size(nodes: int) -> None:
    if nodes > limits.GOLLY_NODES:
        raise LimitError(f"Its decision diagrams have more than {limits.GOLLY_NODES:,} nodes.")


def _merged(levels: list[_Level], states: int) -> _StateDiagram:
    """Merges equal nodes, from the bottom up. Nodes may differ on bits that spell no state."""
    numbers, merged = list(range(states)), []
    for level in reversed(levels):
        distinct: dict[tuple[int, ...], int] = {}
        nodes = [tuple(numbers[child] for child in node) for node in level]
        numbers = [distinct.setdefault(node, len(distinct)) for node in nodes]
        merged.append(list(distinct))
    return _StateDiagram(merged[::-1])
