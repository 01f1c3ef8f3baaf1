"""The verdicts of Compare with and Prove, each with its counterexamples to open."""

from base64 import b64encode
from dataclasses import replace
from typing import Any

from life_logic.api import comparing, proving
from life_logic.api.arguments import as_setup
from life_logic.api.saving import contents
from life_logic.claims.finding import Finding
from life_logic.equivalence.verdict import Verdict
from life_logic.errors import LifeLogicError
from life_logic.language.built_in import built_in, built_in_programs
from life_logic.language.program import Program
from life_logic.studio.edits import rule_in
from life_logic.studio.scene import Scene
from life_logic.studio.simulation import program_in, rule_to_suit
from life_logic.transition.boards import boards_of_every_shape, windows
from life_logic.wording import state_in_words
from life_logic.world import Board, Cell, Grid, Rule, World, cell_text
from life_logic.world.board import board_kind, kinds_for
from life_logic.world.cells import kept_if, plus
from life_logic.world.neighbourhood import Surroundings

_ROOMY = 9  # a side on which the centre's neighbours are well clear of the edge
_MOST_SKETCHED = 441  # cells


def comparison(scene: Scene, text: str, other: str) -> dict[str, Any]:
    """Compares on every board if that can be decided, and otherwise on the board in use."""
    program, board = program_in(text), scene.now.board
    rule = rule_to_suit(program, scene.now.rule)
    sides = program, _example_or_rule(other.strip(), rule.grid)
    everywhere = as_setup(grid=rule.grid, rule=rule)
    found = comparing.compare_under(*sides, everywhere, comparing.TIMEOUT)
    if found.verdict == "undecided" and not board.is_plane:
        here = as_setup(board=board, grid=rule.grid, rule=rule)
        found = comparing.compare_under(*sides, here, comparing.TIMEOUT)
    return {
        "verdict": found.verdict,
        "sides": found.sides,
        "summary": f"{found.summary()}\n{found.remark}".strip(),
        "counterexamples": _counterexamples(found, board, rule),
        "blame": [suspect.as_json() for suspect in found.blame],
    }


def _example_or_rule(text: str, grid: Grid) -> Program | Rule:
    """The built-in program or the rule that `text` names. A request can never name a file."""
    if text in built_in_programs():
        return built_in(built_in_programs()[text])
    rule, board = rule_in(text, grid)
    if board:
        raise LifeLogicError(f"A comparison covers every board. Drop the board from {text}.")
    return rule


def _counterexamples(found: Verdict, board: Board, rule: Rule) -> list[dict[str, Any]]:
    if (example := found.counterexample) and not found.tabulation:
        states = max(rule.states, example.last.states.highest + 1)
        last = replace(example.last, rule=rule.with_states(states), generation=0)
        return [_report(last, example.cell, example.fates, example.last.rule.states)]
    return [
        _report(*_world_round(case.as_states(rule.grid), board, rule), (int(lives), 1 - lives), 2)
        for case, lives in found.smallest()
    ]


def _world_round(seen: Surroundings, board: Board, rule: Rule) -> tuple[World, Cell]:
    """A world, and a cell of it with the neighbourhood `seen`. Prefers the board in use."""
    offsets = set(rule.grid.offsets)
    centre: Cell
    if missing := offsets - seen.states.keys():
        walled = (kind for kind in kinds_for(rule.grid) if board_kind(kind).walled)
        boards = [small for kind in walled for small in boards_of_every_shape(kind, 1, 2)[::-1]]
        board, centre, _ = next(one for one in windows(offsets, boards) if one[2] == missing)
    else:
        if not board.is_plane and board.shortest_side < _ROOMY:
            board = Board(board.kind, *(side and _ROOMY for side in board.size))
        row = board.rows // 2 + 1
        centre = (0, 0) if board.is_plane else (board.columns // 2 + 1 + board.indent(row), row)
    cells = frozenset(plus(centre, offset) for offset, state in seen.states.items() if state)
    return World(board, rule, cells), centre


def _report(start: World, cell: Cell, fates: tuple[int, int], states: int) -> dict[str, Any]:
    words = [state_in_words(state, states) for state in fates]
    return {
        **_to_open(start, cell),
        "fates": words,
        "story": f"Next, {cell_text(cell)} is {words[0]} under A, and {words[1]} under B.",
    }


def findings(scene: Scene, claims: str, helpers: str) -> dict[str, Any]:
    """Decides on every board where that can be done, and otherwise on the board in use."""
    automaton, board = replace(scene.simulation.automaton, rule=scene.now.rule), scene.now.board
    texts, beside = [(claims, "claim")], [(helpers, "helpers")]
    found = list(proving.findings_about(automaton, texts, beside, None, proving.TIMEOUT))
    needs_a_board = any(one.verdict == "undecided" for one in found)
    if needs_a_board and not board.is_plane:
        here = proving.findings_about(automaton, texts, beside, board, proving.TIMEOUT)
        pairs = zip(found, here, strict=True)
        found = [second if first.verdict == "undecided" else first for first, second in pairs]
    return {"findings": list(map(_finding, found)), "needsABoard": needs_a_board}


def _finding(finding: Finding) -> dict[str, Any]:
    report: dict[str, Any] = {
        "claim": finding.claim,
        "verdict": finding.verdict,
        "summary": "\n".join([finding.summary(), *finding.notes()]),
    }
    if example := finding.counterexample:
        world, named = replace(example.world, program=None), example.named_cells
        cell = (*named, *example.cells, None)[0]
        report["counterexample"] = _to_open(world, cell) | {"named": named}
    return report


def _to_open(world: World, cell: Cell | None) -> dict[str, Any]:
    """A counterexample as a file that the page can send back, with what its sketch needs."""
    around = Surroundings(world.rule.grid, {})
    ring = [plus(cell, step) for step in around.pictured() if any(step)] if cell else []
    cells = world.cells
    if cell and world.rule.grid.is_wide:  # the first few hundred would not be the ones near it
        cells = kept_if(cells, [cell, *ring])
    return {
        "data": b64encode(b"".join(contents([world], "json")[0])).decode(),
        "cell": cell,
        "cells": sorted(cells)[:_MOST_SKETCHED],
        "ring": [other for other in ring if other in world.board],
    }
