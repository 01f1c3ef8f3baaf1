"""One tab's scene, its undo and redo history, and its run.

Each edit makes a version. The browser keeps the one before it too, unless the new one makes it
redundant.
"""

import time
from collections import deque
from dataclasses import replace

from life_logic.errors import LifeLogicError
from life_logic.progress import heartbeat, listening
from life_logic.studio.keeping import stored_moments
from life_logic.studio.pieces import overlaid
from life_logic.studio.run import Run
from life_logic.studio.scene import Scene, unique_name
from life_logic.world.world import OutgrownError

DRAWING = "draw"
"""The gesture of a drawing stroke. A stroke that only adds cells replaces the last version."""

_UNDO_STEPS = 100
_SECONDS_OF_A_PAUSE = 10
_UNDOING = "undo or redo"
_SECONDS_A_LOOK, _SECONDS_OF_A_BRIEF_STEP = 0.001, 0.02
_MOST_COUNTED = 10**9  # keeps a forecast within a float


class Session:
    """One thread at a time may change a session. Any thread may read the immutable `scene`."""

    def __init__(self, scene: Scene) -> None:
        self.undone: list[Scene] = []
        self.done: deque[Scene] = deque(maxlen=_UNDO_STEPS)
        self.changes = 0
        self.redundant: str | None = None
        """The edition before the last change, if the browser can drop it without loss."""
        self._gesture: str | None = None
        self._changed_at = 0.0
        self.show(scene)

    def show(self, scene: Scene) -> None:
        """Replaces the scene and starts a new run, without recording an undo step."""
        self.scene, self.run = scene, Run(scene.simulation)

    def change(self, scene: Scene, gesture: str | None = None) -> None:
        """Like `show`, but records an undo step.

        Edits with one `gesture` in quick succession, like the nudges of a move, make one version.
        """
        heartbeat()  # a command that was cancelled changes nothing, however far it got
        before, is_redundant = self.scene, self.scene.is_blank
        if scene.work.id == before.work.id:
            if gesture == DRAWING:
                is_redundant = is_redundant or (before.work.is_edited and _only_adds(before, scene))
            else:
                is_redundant = is_redundant or self._goes_on(gesture)
            is_new = before.is_blank or (not is_redundant and _starts_afresh(before, scene))
            work = replace(scene.work, is_edited=True, edition=unique_name())
            scene = replace(scene, work=replace(work, id=unique_name()) if is_new else work)
        self.done.append(before)
        self.undone.clear()
        self.changes += 1
        self._move_on(scene, gesture, is_redundant)

    def undo(self) -> None:
        if self.done:
            self.undone.append(self.scene)
            self._move_on(self.done.pop(), _UNDOING, self._goes_on(_UNDOING))

    def redo(self) -> None:
        if self.undone:
            self.done.append(self.scene)
            self._move_on(self.undone.pop(), _UNDOING, self._goes_on(_UNDOING))

    def _goes_on(self, gesture: str | None) -> bool:
        is_soon = time.monotonic() - self._changed_at < _SECONDS_OF_A_PAUSE
        return gesture is not None and gesture == self._gesture and is_soon

    def _move_on(self, scene: Scene, gesture: str | None, is_redundant: bool) -> None:
        self.redundant = self.scene.work.edition if is_redundant else None
        self._gesture, self._changed_at = gesture, time.monotonic()
        self.show(scene)

    def go_to(self, generation: int, mind_the_edge: bool = False) -> bool:
        """Runs or rewinds to `generation`. Returns whether the run stopped on reaching the edge."""
        if generation < self.scene.start.generation:
            raise LifeLogicError(
                f"There is no way back before generation {self.scene.start.generation}, the start."
            )
        if generation < self.scene.now.generation:
            earlier, mind_the_edge = self.scene.rewound(generation), False
            (self.change if len(earlier.drawn) < len(self.scene.drawn) else self.show)(earlier)
        if generation == self.scene.now.generation:
            return False
        try:
            self._run_to(generation, mind_the_edge)
        except OutgrownError as error:
            if error.world.generation > self.scene.now.generation:
                self.scene = self.scene.then(error.world)
            raise
        return self.run.has_reached_the_edge

    def _run_to(self, goal: int, mind_the_edge: bool) -> None:
        """Runs to `goal`, updating the scene as it goes, so a cancel keeps the progress."""
        now, engine = self.scene.now, self.scene.simulation.engine
        count, cells = (min(n, _MOST_COUNTED) for n in (goal - now.generation, now.population))
        # A brief step cannot be cancelled, so Stop lands on a generation that was to be shown.
        seconds = count * (_SECONDS_A_LOOK + (cells + 1_000) * engine.seconds_a_cell)
        deaf = {"on_heartbeat": lambda: None} if seconds < _SECONDS_OF_A_BRIEF_STEP else {}
        with listening(**deaf):
            for world in self.run.looks(now, goal, mind_the_edge):
                self.scene = self.scene.then(world, self.run.wall_acts_in)


def _only_adds(before: Scene, after: Scene) -> bool:
    """Whether an edit keeps the simulation and every cell that had been drawn."""
    if after.simulation is not before.simulation:
        return False
    later = {moment.world.generation: moment.world.states for moment in stored_moments(after)}
    for moment in stored_moments(before):
        was, now = moment.world.states, later.get(moment.world.generation)
        if now is None or (now is not was and overlaid(now, was) != now):
            return False
    return True


def _starts_afresh(before: Scene, after: Scene) -> bool:
    """Whether an edit begins another piece of work, as Clear does.

    It does if it goes back past an earlier edit, or takes away most of the cells.
    """
    goes_back = after.drawn[-1].world.generation < before.drawn[-1].world.generation
    return goes_back or 2 * after.now.population < before.now.population
