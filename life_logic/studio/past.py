"""The generations before the present, for a proof or for clauses that look back."""

from life_logic.errors import LifeLogicError
from life_logic.studio.law import law_for
from life_logic.studio.run import Run
from life_logic.studio.scene import Past, Scene, depth_kept
from life_logic.wording import counted


def scene_at(scene: Scene, generation: int) -> Scene:
    """In an earlier generation, which is derived again if it is not at hand."""
    return _run_to(scene.rewound(generation), generation)


def generations_before(scene: Scene, depth: int) -> Past:
    """So many at least, if the run has had them; or a refusal, if they cannot be derived."""
    known, generation = scene.recent[-1].past, scene.now.generation
    wanted = min(depth, generation - scene.start.generation)
    if len(known) < min(wanted, depth_kept(scene.now)):
        first = max(generation - wanted, scene.drawn[-1].world.generation)
        known = _run_to(scene.rewound(first), generation).recent[-1].past
    if len(known) < wanted:
        raise LifeLogicError(
            f"This looks {counted(depth, 'generation')} back, and not all of those are known here. "
            "To have them, Reset and run again, under clauses that look as far back."
        )
    return known


def _run_to(scene: Scene, generation: int) -> Scene:
    if generation > scene.now.generation:
        # An engine of its own, since the tab's may be at work in another thread.
        run = Run(law_for(scene.now, scene.law.program))
        for world in run.looks(scene.now, generation, minds_the_edge=False):
            scene = scene.then(world)
    return scene
