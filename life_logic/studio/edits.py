"""The changes of law and board that the page can ask for. Each gives a new scene."""

from collections.abc import Set
from dataclasses import replace

from life_logic.api.arguments import as_world_for
from life_logic.errors import LifeLogicError
from life_logic.formats.notation import names_its_grid, parse_rule
from life_logic.formats.pattern import Pattern
from life_logic.language.program import Program, reads_lists
from life_logic.progress import notify
from life_logic.studio.catalogue import presets
from life_logic.studio.law import (
    check_can_be_shown,
    how_to_run,
    law_for,
    program_in,
    rule_to_suit,
    unless_built_in,
)
from life_logic.studio.pieces import without
from life_logic.studio.scene import Moment, Scene, unique_name
from life_logic.world import PLANE, Board, Cell, Rule, World
from life_logic.world.cells import expanded, shifted, united
from life_logic.world.planes import past_of, with_past
from life_logic.world.states import States


def with_program(scene: Scene, text: str) -> Scene:
    program = program_in(text)
    rule = rule_to_suit(program, scene.now.rule)
    return _under(scene, scene.now.board, rule, unless_built_in(program, rule))


def rule_in(text: str, grid: str) -> tuple[Rule, Board | None]:
    """A rule in any notation. One that names no grid is for the grid in use."""
    return parse_rule(text, None if names_its_grid(text) else grid)


def with_rule(scene: Scene, text: str) -> Scene:
    rule, named = rule_in(text, scene.now.rule.grid)
    check_can_be_shown(rule)
    board = named or scene.now.board
    if not board.suits(rule.grid):
        notify(f"{rule} cannot have a {board.kind} board, so it is on the plane.")
        board = PLANE
    after = _under(scene, board, rule, scene.law.program)
    if after.law.program and after.law.computed != rule:
        notify(f"{what_runs(after)} {how_to_run(rule)}")
    return _with_its_board_chosen(after) if named else after


def what_runs(scene: Scene) -> str:
    computed = scene.law.computed or "what no rule string says"
    return f"Other clauses are in force, and they compute {computed}."


def with_board(scene: Scene, board: Board, grid: str) -> Scene:
    rule = scene.now.rule if grid == scene.now.rule.grid else presets(grid)[0]
    return _with_its_board_chosen(_under(scene, board, rule, scene.law.program))


def with_shapes_toggled(scene: Scene, side: str, toggled: Set[int]) -> Scene:
    """The table with these shapes all off, if they were all on, and otherwise all on.

    It becomes the rule. A program that would not then compute it gives way to the built-in one.
    """
    table, program = scene.law.computed, scene.law.program
    if table is None or table.name:
        raise LifeLogicError("A program with no truth table has no neighbourhoods to toggle.")
    lists = {"birth": table.birth_shapes, "survival": table.survival_shapes}
    lists[side] = lists[side] - toggled if toggled <= lists[side] else lists[side].union(toggled)
    rule = Rule(table.grid, lists["birth"], lists["survival"], table.states)
    if program and reads_lists(program) and not rule.positional:
        attempt = _under(scene, scene.now.board, rule, program)
        if attempt.law.computed == rule:
            return attempt
    after = _under(scene, scene.now.board, rule, None)
    if program:
        notify(f"The built-in clauses now stand in for {program.source}. Undo goes back.")
    return after


def _with_its_board_chosen(scene: Scene) -> Scene:
    return replace(scene, work=replace(scene.work, board_is_chosen=True))


def _under(scene: Scene, board: Board, rule: Rule, program: Program | None) -> Scene:
    """The start and the present under another law, centred if the board is another."""
    blank = as_world_for(World(board, rule, frozenset()), program)
    law, old = law_for(blank, program), scene.now.board
    everything = Pattern(united(scene.start.cells, scene.now.cells), True, old)
    step = (0, 0) if board == old else everything.offset_on(board)

    def move(cells: Set[Cell]) -> Set[Cell]:
        moved = shifted(cells, *step) if any(step) else cells
        return expanded(moved) if board.finite else moved

    def fits(cells: Set[Cell]) -> bool:
        return board == old or not board.finite or (board.clearance(cells) or 0) >= 0

    def carried_over(moment: Moment, depth: int) -> Moment:
        world, past = moment.world, tuple(map(move, moment.past))
        states = _within(blank.rule, world.states).changed(move)
        if not all(map(fits, (states.cells, *past[: law.engine.memory]))):
            raise LifeLogicError(
                f"The pattern does not fit on a {board} board. Pick a larger one, or Clear first."
            )
        past = past if all(map(fits, past)) else past[: law.engine.memory]
        changes = {"board": board, "rule": blank.rule, "cells": states.cells, "states": states}
        return Moment(with_past(world, past[:depth], **changes), past)

    drawn = [carried_over(scene.drawn[0], len(past_of(scene.start)))]
    if scene.now.generation > scene.start.generation:
        present = Moment(scene.now, scene.past(law.engine.memory))
        drawn.append(carried_over(present, law.engine.memory))
    work = scene.work
    if max(scene.start.states.highest, scene.now.states.highest) >= blank.rule.states:
        notify(f"Cells in states beyond {blank.rule.states - 1} were cleared. Undo goes back.")
        work = replace(work, id=unique_name(), edition=unique_name())  # so the whole stays kept
    return Scene(law, work, tuple(drawn), (drawn[-1],))


def _within(rule: Rule, states: States) -> States:
    """Without the cells in states that the rule does not have."""
    if states.highest < rule.states:
        return states
    return without(states, {cell for cell, s in states.further().items() if s >= rule.states})
