"""Lists the rules whose conditions include one rule's, and are included in another's."""

from collections.abc import Callable
from dataclasses import replace

from life_logic import limits
from life_logic.errors import LifeLogicError, LimitError
from life_logic.world import Rule, shapes


def rules_between(least: Rule, greatest: Rule) -> list[Rule]:
    """Every rule from `least` to `greatest`, in the coarsest notation that fits both.

    So two totalistic ends give totalistic rules, and isotropic ends give isotropic rules.
    """
    _check_order(least, greatest)
    class_of = _coarsest_classes(least, greatest)
    births = _classes(greatest.birth_shapes - least.birth_shapes, class_of)
    survivals = _classes(greatest.survival_shapes - least.survival_shapes, class_of)
    if 2 ** (choices := len(births) + len(survivals)) > limits.SURVEY_RULES:
        raise LimitError(
            f"{least} and {greatest} differ in {choices} conditions, so 2^{choices} rules lie "
            f"between them. The limit is {limits.SURVEY_RULES:,}: survey a part at a time."
        )
    return [
        replace(least, birth_shapes=birth, survival_shapes=survival)
        for birth in _with_any_of(least.birth_shapes, births)
        for survival in _with_any_of(least.survival_shapes, survivals)
    ]


def _check_order(least: Rule, greatest: Rule) -> None:
    def is_within(one: Rule, other: Rule) -> bool:
        return (
            one.birth_shapes <= other.birth_shapes and one.survival_shapes <= other.survival_shapes
        )

    if least.grid != greatest.grid:
        raise LifeLogicError(
            f"{least} is for the {least.grid} grid and {greatest} for the {greatest.grid} grid, so "
            "no rule lies between them. Give two rules of one grid."
        )
    if not is_within(least, greatest):
        both = Rule(
            least.grid,
            least.birth_shapes | greatest.birth_shapes,
            least.survival_shapes | greatest.survival_shapes,
        )
        mend = "Swap the two." if is_within(greatest, least) else f"For the second, try {both}."
        raise LifeLogicError(
            f"{greatest} lacks some of what {least} has, so no rule lies between them. {mend}"
        )


def _coarsest_classes(*rules: Rule) -> Callable[[int], frozenset[int]]:
    """A function from a neighbourhood shape to its class: by count, by symmetry, or alone."""
    grid = rules[0].grid
    sides = [side for rule in rules for side in (rule.birth_shapes, rule.survival_shapes)]
    if not any(rule.positional for rule in rules):
        return lambda shape: shapes.with_count(grid, shape.bit_count())
    if all(shapes.orbit(grid, shape) <= side for side in sides for shape in side):
        return lambda shape: shapes.orbit(grid, shape)
    return lambda shape: frozenset([shape])


def _classes(
    chosen: frozenset[int], class_of: Callable[[int], frozenset[int]]
) -> list[frozenset[int]]:
    return sorted(set(map(class_of, chosen)), key=lambda some: (min(some).bit_count(), min(some)))


def _with_any_of(fixed: frozenset[int], classes: list[frozenset[int]]) -> list[frozenset[int]]:
    sides = [fixed]
    for more in classes:
        sides += [side | more for side in sides]
    return sides
