"""One tab's scene, its way back and forth, and its run."""

from collections import deque
from itertools import islice

from life_logic.analysis.repeats import History, Repeat
from life_logic.analysis.watch import Watch, touches_edge
from life_logic.driver import generations_of
from life_logic.errors import LifeLogicError
from life_logic.progress import heartbeat, listening
from life_logic.studio.scene import Scene
from life_logic.world import World
from life_logic.world.state import OutgrownError

_UNDO_STEPS = 100
_LONGEST_PERIOD = 2_000
_SMALL = 20_000  # live cells; a larger pattern is not tested for being a spaceship
_CELLS_WATCHED = 200_000  # a step that costs less looks at each of its generations
_SECONDS_A_LOOK, _SECONDS_OF_A_BRIEF_STEP = 0.001, 0.02


class Session:
    """Only one thread changes it at a time. Any thread may read `scene`, which is a value."""

    def __init__(self, scene: Scene) -> None:
        self.undone: list[Scene] = []
        self.done: deque[Scene] = deque(maxlen=_UNDO_STEPS)
        self.edits = 0
        self.show(scene)

    def show(self, scene: Scene) -> None:
        """Turn to a scene that does not follow from the last one."""
        self.scene = scene
        self.edits += 1
        self.repeat: Repeat | None = None
        self._history: History | None = None

    def change(self, scene: Scene) -> None:
        """As `show`, but it can be undone."""
        self.done.append(self.scene)
        self.undone.clear()
        self.show(scene)

    def undo(self) -> None:
        if self.done:
            self.undone.append(self.scene)
            self.show(self.done.pop())

    def redo(self) -> None:
        if self.undone:
            self.done.append(self.scene)
            self.show(self.undone.pop())

    def go_to(self, generation: int, mind_the_edge: bool = False) -> bool:
        """Run, or go back. Tells whether it stopped because life had just reached the edge."""
        if generation < self.scene.start.generation:
            raise LifeLogicError(
                f"There is no way back before generation {self.scene.start.generation}, the start."
            )
        if generation < self.scene.now.generation:
            earlier, mind_the_edge = self.scene.rewound(generation), False
            (self.change if len(earlier.drawn) < len(self.scene.drawn) else self.show)(earlier)
        try:
            return self._run(generation - self.scene.now.generation, mind_the_edge)
        except OutgrownError as error:
            if error.world.generation > self.scene.now.generation:
                self.scene = self.scene.then(error.world)
            raise

    def _run(self, count: int, mind_the_edge: bool) -> bool:
        """Each moment is kept as it comes, so that a cancelled run stays where it got to."""
        if not count:
            return False
        now, engine = self.scene.now, self.scene.law.engine
        if self._history is None:
            self._history = self._new_history(now)
            self._history.add(now)
        stops = mind_the_edge and now.board.traits.walled and not touches_edge(now)
        every = 1 if count * (now.population + 1_000) <= _CELLS_WATCHED else max(1, count - 1)
        watch = Watch(now, engine, count, every, ["edge"] if stops else [])
        # A brief step is not cut short, so that Stop leaves a generation that was to be shown.
        seconds = count * (_SECONDS_A_LOOK + (now.population + 1_000) * engine.seconds_a_cell)
        deaf = {"on_heartbeat": lambda: None} if seconds < _SECONDS_OF_A_BRIEF_STEP else {}
        # Listening keeps the strides short, so that the page can look at a long run.
        with listening(on_generation=lambda done: None, **deaf):
            for checkpoint in islice(watch, 1, None):
                self.scene = self.scene.then(checkpoint.world)
                if not self.repeat and (repeat := self._history.add(checkpoint.world)):
                    self.repeat = self._shortest(repeat)
                heartbeat()
        return stops and touches_edge(self.scene.now)

    def _new_history(self, world: World) -> History:
        can_fly = not world.board.finite and world.population < _SMALL
        return History(self.scene.law.engine, can_fly, most=_LONGEST_PERIOD + 1)

    def _shortest(self, repeat: Repeat) -> Repeat | None:
        """The true cycle. Among skipped generations, a repeat shows only a multiple of it."""
        if repeat.period == 1:
            return repeat
        now, engine = self.scene.now, self.scene.law.engine
        run = generations_of(now, engine, min(repeat.period, _LONGEST_PERIOD))
        return next(filter(None, map(self._new_history(now).add, run)), None)
