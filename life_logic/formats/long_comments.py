"""Comments that are too long for one line.

Golly reads a line into a buffer, of 10,000 bytes for a macrocell and 20,000 otherwise, and takes
what is left over for cells. So a long line ends in a backslash, and goes on after a mark.
"""

from collections.abc import Iterable

_WIDTH = 2_000  # characters, of up to four bytes each


def folded(line: str, mark: str = "#C+") -> str:
    """The line and a newline, split into continuation lines if it is long."""
    pieces = (line[start : start + _WIDTH] for start in range(0, len(line), _WIDTH))
    return f"\\\n{mark}".join(pieces) + "\n"


def unfolded(lines: Iterable[str], mark: str = "#C+") -> list[str]:
    """The lines as they were before `folded`."""
    groups: list[list[str]] = []
    for line in lines:
        if groups and line.startswith(mark) and groups[-1][-1].endswith("\\"):
            groups[-1][-1] = groups[-1][-1].removesuffix("\\")
            groups[-1].append(line.removeprefix(mark))
        else:
            groups.append([line])
    return ["".join(pieces) for pieces in groups]
