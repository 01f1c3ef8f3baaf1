"""Explains a cell's state: a one-line summary, and its proof with the relevant branch first."""

from dataclasses import replace
from typing import Any

from life_logic.api.asking import explain
from life_logic.language.clauses import Clause, atoms
from life_logic.provenance.explain import explain_fate
from life_logic.provenance.proof import Explanation, Proof
from life_logic.studio.run import scene_at
from life_logic.studio.scene import Scene
from life_logic.wording import counted, state_in_words
from life_logic.world import Cell, cell_text
from life_logic.world.neighbourhood import Surroundings

# The relation in rules/life.dl for each (was alive, is alive).
_FATES = {
    (False, True): "is_born",
    (False, False): "stays_dead",
    (True, True): "survives",
    (True, False): "dies",
}


def why(scene: Scene, cell: Cell, wants_next: bool) -> dict[str, Any]:
    """Explain a cell of the present, or of the next generation if the present was drawn."""
    is_next, program = wants_next or scene.is_drawn, scene.simulation.program
    before = scene.now if is_next else scene_at(scene, scene.now.generation - 1).now
    found, was = explain(before, cell, program=program), before.states.get(cell, 0)
    fate = _FATES[was == 1, found.alive]
    proofs = [_fitting_first(found.proof, was == 1)]
    # If the goal fails, also prove what happens instead, such as `dies`, where clauses say so.
    automaton = scene.simulation.automaton
    if not found.proof.holds and (instead := explain_fate(before, cell, fate, automaton)):
        proofs.insert(0, instead)
    story, cited = _story(found, was, fate, is_next), found.citation
    if cited:
        story += f" {cited}"
    if cited and cited.place.line:  # this is what lights the line in the editor
        line = cited.as_clause()
        proofs.append(Proof("fact", str(line), True, before.generation, line, note=cited.form))
    return {
        "revision": scene.revision,
        "isNext": is_next,
        "title": _title(found, is_next),
        "story": story,
        "proofs": [proof.as_json() for proof in proofs],
    }


def _title(found: Explanation, is_next: bool) -> str:
    verb, state = "will be" if is_next else "is", state_in_words(found.state, found.state_count)
    return f"{cell_text(found.cell)} {verb} {state} in generation {found.generation:,}"


def _story(found: Explanation, was: int, fate: str, is_next: bool) -> str:
    outcome = fate.replace("_", " ")
    if found.state_count > 2:
        outcome = f"{'stays in' if found.state == was else 'goes to'} state {found.state}"
    return (
        f"In generation {found.generation - 1:,} it {'is' if is_next else 'was'} "
        f"{state_in_words(was, found.state_count)}, with "
        f"{_neighbours_in_words(found.neighbourhood)}. It {outcome}."
    )


def _neighbours_in_words(around: Surroundings) -> str:
    live = [offset for offset, state in around.states.items() if state == 1]
    others = sum(map(any, live))
    if around.further:
        return f"{counted(others, 'live cell')} in sight"
    neighbours, grid = counted(others, "live neighbour"), around.grid
    if grid.is_wide and grid.stencil.is_weighted:
        return f"{neighbours} and a weighted count of {sum(map(grid.stencil.weight_of, live))}"
    return neighbours


def _fitting_first(proof: Proof, was_alive: bool) -> Proof:
    """Reorders failed clauses so that those about the cell's previous state come first."""
    premises = [_fitting_first(premise, was_alive) for premise in proof.premises]
    if all(premise.kind == "attempt" for premise in premises):
        premises.sort(key=lambda one: -sum(_fit(node.clause, was_alive) for node in one.walk()))
    return replace(proof, premises=tuple(premises))


def _fit(clause: Clause | None, was_alive: bool) -> int:
    """1 if the clause asks for the cell's previous state, -1 if for the opposite, else 0."""
    if clause is None:
        return 0
    for goal in atoms(clause.body):
        if goal.name in ("alive", "dead") and goal.arguments == clause.head.arguments[:1]:
            wants_alive = (goal.name == "alive") != goal.negated
            return 1 if wants_alive == was_alive else -1
    return 0
