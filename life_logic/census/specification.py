"""Which soups a census takes, and how they are cut into batches."""

import json
from dataclasses import asdict, dataclass

from life_logic import limits

_CELLS_IN_A_BATCH = 1_000 * 16 * 16
_MOST_IN_A_BATCH = 2_000
_BATCHES_WANTED, _SMALLEST_SHARE = 16, 4


@dataclass(frozen=True)
class SoupSpecification:
    """The settings that, with the rule, determine each numbered soup and its outcome."""

    seed: int = 0
    size: tuple[int, int] = (16, 16)
    density: float = 0.5
    generations: int = limits.CENSUS_GENERATIONS
    with_lifespans: bool = False

    @property
    def area(self) -> int:
        return self.size[0] * self.size[1]

    def batch_size(self, soups: int) -> int:
        """Soups per batch: enough to spread the fixed costs, and few enough to fit on the plane.

        A small census has smaller batches, so that there are some for each worker.
        """
        fitting = limits.CENSUS_SPAN // (self.generations + limits.SOUP_SIDE)
        best = min(_CELLS_IN_A_BATCH // self.area, _MOST_IN_A_BATCH, fitting)
        return max(1, best // _SMALLEST_SHARE, min(best, -(-soups // _BATCHES_WANTED)))

    def seed_of(self, number: int) -> int:
        """The seed with which `run --random` makes this soup. Different census seeds share none."""
        return self.seed * limits.CENSUS_SOUPS + number


@dataclass(frozen=True)
class Batch:
    """A range of consecutive soups, with all that a worker needs to run them."""

    rule: str
    clauses: str
    source: str
    specification: SoupSpecification
    first: int
    count: int

    def written(self) -> str:
        return json.dumps(asdict(self))

    @staticmethod
    def read(text: str) -> "Batch":
        fields = json.loads(text)
        specification = SoupSpecification(
            **fields["specification"] | {"size": tuple(fields["specification"]["size"])}
        )
        return Batch(**fields | {"specification": specification})
