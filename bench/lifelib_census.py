"""The same job on python-lifelib, for bench/census.py. It runs in a Python that has that.

It takes the soups' RLE on standard input, and prints its seconds and its counts as JSON.
"""

import json
import sys
import time
from collections import Counter
from typing import Any

import lifelib

STRIDE, STEADY_LOOKS, MOST_LOOKS = 120, 3, 500
WINDOW = 4


def ash_of(soup: Any) -> Any:
    populations: list[int] = []
    while len(populations) < MOST_LOOKS:
        soup = soup[STRIDE]
        populations.append(soup.population)
        if populations[-STEADY_LOOKS:] == populations[-1:] * STEADY_LOOKS:
            break
    return soup


def objects_in(ash: Any, known: dict[int, str]) -> list[str]:
    """The pieces that touch at some time. One that is not periodic alone is left out."""
    envelope, codes = ash, []
    for generation in range(1, WINDOW):
        envelope = envelope + ash[generation]
    for area in envelope.components():
        piece = ash & area
        digest = piece.digest()
        if digest not in known:
            later = piece[STRIDE]
            known[digest] = piece.apgcode if later.nonempty() and later.digest() == digest else ""
        codes.append(known[digest])
    return list(filter(None, codes))


def main() -> None:
    tree = lifelib.load_rules("b3s23").lifetree(n_layers=1)
    soups, counts, known = sys.stdin.read().split(), Counter[str](), dict[int, str]()
    started = time.perf_counter()
    for soup in soups:
        counts.update(objects_in(ash_of(tree.pattern(soup)), known))
    print(json.dumps({"seconds": time.perf_counter() - started, "counts": counts}))


if __name__ == "__main__":
    main()
