"""A batch of soups, which is what a worker is sent, and the tally that it sends back."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field

from life_logic import limits

_CELLS_IN_A_BATCH = 1_000 * 16 * 16
_MOST_IN_A_BATCH = 2_000
_BATCHES_WANTED, _SMALLEST_SHARE = 16, 4

OUTCOMES = ("died", "settled", "exploded", "unsettled")
"""A soup's possible outcomes. `settled` excludes `died`, and `unsettled` excludes `exploded`."""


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


@dataclass(frozen=True)
class Tally:
    """Counts of soups' outcomes and objects. Tallies can be added in any order."""

    outcomes: Mapping[str, int] = field(default_factory=dict)
    objects: Mapping[str, int] = field(default_factory=dict)
    """The count of each apgcode."""
    samples: Mapping[str, int] = field(default_factory=dict)
    """For an apgcode or an outcome, the number of the first soup that has it."""
    generations_lived: int = 0
    lives_measured: int = 0

    @property
    def soups(self) -> int:
        return sum(self.outcomes.values())

    def count_of(self, outcome: str) -> int:
        return self.outcomes.get(outcome, 0)

    def __add__(self, other: "Tally") -> "Tally":
        firsts = {key: min(at, self.samples.get(key, at)) for key, at in other.samples.items()}
        return Tally(
            _summed(self.outcomes, other.outcomes),
            _summed(self.objects, other.objects),
            {**self.samples, **firsts},
            self.generations_lived + other.generations_lived,
            self.lives_measured + other.lives_measured,
        )

    def written(self) -> str:
        """The tally as JSON, for workers and the store."""
        return json.dumps(vars(self), sort_keys=True, separators=(",", ":"))

    @staticmethod
    def read(text: str) -> "Tally":
        return Tally(**json.loads(text))


def _summed(counts: Mapping[str, int], more: Mapping[str, int]) -> Mapping[str, int]:
    total = Counter(counts)
    total.update(more)
    return total
