"""Words for messages. A mend names a flag, an argument or a panel: whichever its reader has."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal

FrontEnd = Literal["python", "command line", "studio"]

_front_end: ContextVar[FrontEnd] = ContextVar("front_end", default="python")

_CONTROLS = {
    "board": "the board, under Board,",
    "grid": "the grid, under Board,",
    "size": "a finite board",
    "rule": "another rule under Rule",
    "program": "Apply, under Clauses,",
}
"""What stands for an option in the studio."""


@contextmanager
def speaking_for(front_end: FrontEnd) -> Iterator[None]:
    token = _front_end.set(front_end)
    try:
        yield
    finally:
        _front_end.reset(token)


def front_end() -> FrontEnd:
    return _front_end.get()


def worded(*, cli: str, python: str, studio: str | None = None) -> str:
    """The words for the front end in use. `studio` is left out where the page cannot get there."""
    if _front_end.get() == "command line":
        return cli
    if _front_end.get() == "studio" and studio is not None:
        return studio
    return python


def option(name: str) -> str:
    """An option that has the same name as a flag and as an argument."""
    in_the_studio = _CONTROLS.get(name, f"the {name}")
    return worded(cli=f"--{name.replace('_', '-')}", python=f"{name}=", studio=in_the_studio)


def allow_more_time() -> str:
    """The mend for work that ran out of time."""
    return worded(
        cli="Allow more with --timeout.",
        python="Allow more with timeout=.",
        studio="Try simpler clauses, or a smaller board.",
    )


def generations_option() -> str:
    return worded(cli="-n", python="generations=", studio="Go to")


def give_a_size() -> str:
    """The mend for whatever needs a finite board."""
    return worded(
        cli="Give it a board with --size, like --size 30x20.",
        python="Give it a board with size=, like size=(30, 20).",
        studio="Pick a finite board under Board.",
    )


def plural(noun: str, count: int) -> str:
    return noun if count == 1 else f"{noun}s"


def counted(count: int, noun: str) -> str:
    """Such as "1 answer" or "2,000 answers"."""
    return f"{count:,} {plural(noun, count)}"


def in_a_list(words: list[str]) -> str:
    """Such as "a, b and c"."""
    if len(words) == 1:
        return words[0]
    return f"{', '.join(words[:-1])} and {words[-1]}"


def from_option(form: str) -> str:
    """How to have a pattern read in another format."""
    return worded(cli=f"--from {form}", python=f"from_={form!r}", studio=f"Read as: {form}")


def state_in_words(state: int, state_count: int) -> str:
    if state_count > 2:
        return f"in state {state}"
    return "alive" if state else "dead"
