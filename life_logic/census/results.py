"""The result of a census, and how it is reported."""

import shlex
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from html import escape
from typing import Any

from life_logic import limits
from life_logic.automaton import Automaton
from life_logic.census.batch import OUTCOMES, SoupSpecification, Tally
from life_logic.census.objects import OVERSIZED, name_of
from life_logic.formats import apgcode
from life_logic.formats.pattern import Source
from life_logic.language.program import Program
from life_logic.render.html import paragraph
from life_logic.render.layout import percent, table
from life_logic.render.picture import COLOURS
from life_logic.render.svg import world_svg
from life_logic.wording import counted, in_a_list
from life_logic.world import PLANE, Board, Rule, World
from life_logic.world.board import size_text

_VERDICTS = dict(zip(OUTCOMES, ("dies", "settles", "explodes", "unsettled"), strict=True))
_CODES_IN_A_ROW = 3

_STYLE = f"""<style>
.census table {{ border-collapse: collapse; font-variant-numeric: tabular-nums }}
.census th, .census td {{ padding: .35em .8em; text-align: left; vertical-align: middle;
  border-bottom: 1px solid {COLOURS["line"]} }}
.census .number {{ text-align: right }}
.census svg {{ display: block; width: 88px; height: 88px }}
.census code {{ overflow-wrap: anywhere }}
.census figure {{ display: inline-block; width: 112px; margin: .3em 0; vertical-align: top;
  font-size: .75em; overflow-wrap: anywhere }}
.census .rows {{ overflow-x: auto }}
</style>"""

_KINDS = {"s": "still life", "p": "oscillator, period", "q": "spaceship, period"}


@dataclass(frozen=True)
class Found:
    """One kind of object, and how often it was found."""

    apgcode: str
    name: str | None
    count: int
    share: float
    """The fraction of all objects found, from 0 to 1."""
    soup: int | None = None
    """The seed of the first soup that makes it."""


@dataclass(frozen=True, repr=False)
class Census:
    """The result of a census. `str` gives the printed report. A pattern counts as one soup."""

    automaton: Automaton
    tally: Tally = field(hash=False)
    specification: SoupSpecification | None = None
    """None for a pattern."""
    held: int = 0
    """Objects that repeat only thanks to a finite board's walls or joins, and so have no code."""

    @property
    def rule(self) -> Rule:
        return self.automaton.rule

    @property
    def board(self) -> Board:
        return self.automaton.board

    @property
    def program(self) -> Program | None:
        """The program that was given, if one was."""
        return None if self.automaton.is_built_in else self.automaton.program

    @property
    def soups(self) -> int:
        return self.tally.soups

    @property
    def died(self) -> int:
        return self.tally.count_of("died")

    @property
    def exploded(self) -> int:
        return self.tally.count_of("exploded")

    @property
    def unsettled(self) -> int:
        """The soups that did not settle, those that exploded included."""
        return self.tally.count_of("unsettled") + self.exploded

    @cached_property
    def objects(self) -> tuple[Found, ...]:
        """The kinds of object found, the commonest first."""
        counts, total = self.tally.objects, sum(self.tally.objects.values())
        return tuple(
            Found(code, name_of(code, self.rule.grid), count, count / total, self._soup_with(code))
            for code, count in sorted(counts.items(), key=lambda item: (-item[1], item[0]))
        )

    @property
    def lifespan(self) -> float | None:
        """The mean lifespan of the soups that settled or died. None unless lifespans were measured.

        They are measured for a pattern or a survey, but not for a census of soups.
        """
        lives = self.tally.lives_measured
        return self.tally.generations_lived / lives if lives else None

    @property
    def verdict(self) -> str:
        """What most of the soups do."""
        return _VERDICTS[max(reversed(OUTCOMES), key=self.tally.count_of)]

    @property
    def oscillators(self) -> tuple[Found, ...]:
        return tuple(one for one in self.objects if one.apgcode.startswith(("xp", "ov_p")))

    @property
    def spaceships(self) -> tuple[Found, ...]:
        return tuple(one for one in self.objects if one.apgcode.startswith(("xq", "ov_q")))

    def as_json(self) -> dict[str, Any]:
        specification = self.specification
        found = {
            "soups": self.soups,
            "unsettled": self.unsettled,
            "exploded": self.exploded,
            "died": self.died,
            "rule": str(self.rule),
            "program": self.program.source if self.program else None,
        }
        if specification is None:
            more: dict[str, Any] = {"lifespan": self._own_lifespan, "held": self.held}
        else:
            more = {
                "seed": specification.seed,
                "size": list(specification.size),
                "density": specification.density,
            }
            more |= {f"{end}_soup": self._soup_with(end) for end in ("exploded", "unsettled")}
            if specification.with_lifespans:
                more |= {
                    "verdict": self.verdict,
                    "lifespan": self.lifespan,
                    "oscillators": [one.apgcode for one in self.oscillators],
                    "spaceships": [one.apgcode for one in self.spaceships],
                }
        objects = [asdict(one) | {"replay": _replay_of(self, one.soup)} for one in self.objects]
        return found | more | {"objects": objects}

    def __repr__(self) -> str:
        kinds = counted(len(self.tally.objects), "kind")
        return f"<Census of {counted(self.soups, 'soup')}: {kinds}, {self.unsettled:,} unsettled>"

    def __str__(self) -> str:
        parts = ["\n".join(summary_of(self))]
        if self.objects:
            # The code comes last, since it can be longer than a line.
            rows = [
                [one.name or "-", f"{one.count:,}", percent(one.share), str(one.soup), one.apgcode]
                for one in self.objects
            ]
            rows.insert(0, ["object", "count", "share", "soup", "apgcode"])
            parts.append(table(rows if self.specification else [row[:3] + row[4:] for row in rows]))
        if self.specification and self.soups:
            parts.append(f"To replay a soup: {_replay_of(self, 'SOUP')}")
        return "\n\n".join(parts)

    def _repr_html_(self) -> str:
        return _census_html(self)

    @property
    def _own_lifespan(self) -> int | None:
        return self.tally.generations_lived if self.tally.lives_measured else None

    def _soup_with(self, key: str) -> int | None:
        number = self.tally.samples.get(key)
        return (
            None
            if number is None or self.specification is None
            else self.specification.seed_of(number)
        )


def _under(census: Census) -> str:
    return census.program.source if census.program else str(census.rule)


def _replay_of(census: Census, soup: int | str | None) -> str | None:
    """The command that replays one soup of the census, or None if there is no such soup."""
    specification = census.specification
    if specification is None or soup is None:
        return None
    words = [
        "--random",
        specification.density,
        "--seed",
        soup,
        "--size",
        size_text(specification.size),
    ]
    words += ["--board", "plane", "--rule", census.rule]
    if census.program:
        words += ["--program", census.program.source]
    return shlex.join(["life-logic", "run", *map(str, words)])


def summary_of(census: Census) -> list[str]:
    """The sentences that stand above the table."""
    objects, specification = sum(census.tally.objects.values()), census.specification
    found = f"{counted(objects, 'object')} of {counted(len(census.tally.objects), 'kind')}"
    if specification is None:
        return _summary_of_a_pattern(census, found)
    lines = [
        f"{counted(census.soups, 'soup')} of {size_text(specification.size)} at density "
        f"{specification.density:g}, seed {specification.seed}, under {_under(census)}."
    ]
    if calm := census.soups - census.unsettled:
        died = f" ({census.died:,} by dying out)" if census.died else ""
        lines.append(f"{calm:,} settled{died}, into {found}: {objects / calm:.2f} a soup.")
    ends = {
        "exploded": "exploded",
        "unsettled": f"had not settled after {counted(specification.generations, 'generation')}",
    }
    for outcome, words in ends.items():
        if count := census.tally.count_of(outcome):
            soup = specification.seed_of(census.tally.samples[outcome])
            lines.append(f"{count:,} {words}, such as soup {soup}.")
    return lines


def _summary_of_a_pattern(census: Census, found: str) -> list[str]:
    place = f"Under {_under(census)}, {census.board}, it"
    if census.exploded:
        return [f"{place} explodes: it grew past the limit before it settled."]
    if census.unsettled:
        why = "" if census.board.finite else ", or it may grow for ever"
        return [f"{place} has not settled in time. It may need longer{why}."]
    when = "" if census.lifespan is None else f" in generation {census.lifespan:,.0f}"
    if census.died:
        return [f"{place} dies out{when}."]
    lines = [f"{place} settles{when}, into {found}."]
    if census.held:
        lines.append(
            f"The board holds {census.held:,} more, which would not be the same on the plane."
        )
    return lines


SURVEY_COLUMNS = ("rule", "verdict", *OUTCOMES, "lifespan", "oscillators", "spaceships")


def survey_row(census: Census) -> list[str]:
    """One rule's row, in the order of SURVEY_COLUMNS. Names only the commonest few objects."""

    def few(objects: tuple[Found, ...]) -> str:
        words = [one.name or one.apgcode for one in objects[:_CODES_IN_A_ROW]]
        if len(objects) > len(words):
            words.append(f"{len(objects) - len(words):,} more")
        return in_a_list(words) if words else "-"

    return [
        str(census.rule),
        census.verdict,
        *(f"{census.tally.count_of(outcome):,}" for outcome in OUTCOMES),
        "-" if census.lifespan is None else f"{census.lifespan:,.0f}",
        few(census.oscillators),
        few(census.spaceships),
    ]


# The HTML, with a picture of each object. It needs no other file.


def census_page(census: Census) -> str:
    return _page(f"A census under {_under(census)}", _census_html(census))


def survey_page(censuses: Sequence[Census]) -> str:
    rows = []
    for census in censuses:
        words = survey_row(census)
        row = _cells("td", words[:2]) + _numbers("td", words[2:-2])
        for objects in census.oscillators, census.spaceships:  # pictures, in place of their words
            row += f"<td>{''.join(_figure(one, census.rule) for one in objects)}</td>"
        rows.append(row)
    columns = SURVEY_COLUMNS
    heads = _cells("th", columns[:2]) + _numbers("th", columns[2:-2]) + _cells("th", columns[-2:])
    key = paragraph(
        "The verdict is what most of a rule's soups do. The lifespan is the mean, in generations, "
        "of those that died or settled."
    )
    return _page(f"A survey of {counted(len(censuses), 'rule')}", _styled(key, heads, rows))


def _census_html(census: Census) -> str:
    text = "".join(map(paragraph, summary_of(census)))
    heads = _cells("th", ["", "object", "apgcode"]) + _numbers("th", ["count", "share"])
    if replay := _replay_of(census, "SOUP"):
        heads += _numbers("th", ["soup"])
        text += f"<p>To replay a soup: <code>{escape(replay)}</code></p>"
    return _styled(text, heads, [_object_row(one, census.rule) for one in census.objects])


def _page(title: str, body: str) -> str:
    return (
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n</head>\n"
        '<body style="font-family:system-ui,sans-serif;margin:2em auto;padding:0 1em;'
        f'max-width:75em">\n<h1>{escape(title)}</h1>\n{body}\n</body>\n</html>\n'
    )


def _styled(text: str, heads: str, rows: Sequence[str]) -> str:
    """The text, and below it a table if there are any rows. All three are HTML."""
    if rows:
        body = "".join(f"<tr>{row}</tr>\n" for row in rows)
        head = f"<thead><tr>{heads}</tr></thead>"
        text += f'<div class="rows"><table>{head}\n<tbody>\n{body}</tbody></table></div>'
    return f'<div class="census">{_STYLE}{text}</div>'


def _cells(tag: str, texts: Iterable[str]) -> str:
    return "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts)


def _numbers(tag: str, texts: Iterable[str]) -> str:
    return "".join(f'<{tag} class="number">{escape(text)}</{tag}>' for text in texts)


def _object_row(found: Found, rule: Rule) -> str:
    prefix = found.apgcode.removeprefix(OVERSIZED).removeprefix("x").partition("_")[0]
    kind = _KINDS[prefix[0]] + ("" if prefix[0] == "s" else f" {prefix[1:]}")
    name = f"<b>{escape(found.name)}</b><br>" if found.name else ""
    numbers = [f"{found.count:,}", percent(found.share)]
    if found.soup is not None:
        numbers.append(str(found.soup))
    return (
        f"<td>{_picture(found, rule)}</td><td>{name}{kind}</td>"
        f"<td><code>{escape(found.apgcode)}</code></td>{_numbers('td', numbers)}"
    )


def _figure(found: Found, rule: Rule) -> str:
    caption = escape(f"{found.name or found.apgcode} ({found.count:,})")
    return f"<figure>{_picture(found, rule)}<figcaption>{caption}</figcaption></figure>"


def _picture(found: Found, rule: Rule) -> str:
    if found.apgcode.startswith(OVERSIZED):
        return "too large"
    pattern = apgcode.read(Source(found.apgcode, "apgcode"))
    if len(pattern.cells) > limits.SVG_CELLS:
        return "too large"
    return world_svg(World(PLANE, rule, pattern.cells, about=pattern.about))
