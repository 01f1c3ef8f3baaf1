"""The patterns that are built in: the Prolog's four runs, and the gallery."""

from pathlib import Path

from life_logic import resources

FIXTURES = ("glider", "small_exploder", "exploder", "row")
_ALIASES = {"bigexploder": "exploder"}


def built_in_patterns() -> dict[str, Path]:
    """Each name with its file, the fixtures first."""
    gallery = sorted((resources.FIXTURES / "gallery").glob("*.rle*"))
    return {name: resources.FIXTURES / f"{name}.dl" for name in FIXTURES} | {
        path.stem: path for path in gallery
    }


def built_in_name(word: str) -> str | None:
    """The built-in pattern that a word names, whatever its case, hyphens and underscores."""
    key = _key(word)
    return {_key(name): name for name in built_in_patterns()}.get(_ALIASES.get(key, key))


def _key(name: str) -> str:
    return name.lower().replace("_", "").replace("-", "").replace(" ", "")
