"""The HTML of a census or a survey, with a picture of each object. It needs no other file."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

from life_logic import limits
from life_logic.census.objects import OVERSIZED
from life_logic.census.tally import Found
from life_logic.formats import apgcode
from life_logic.formats.pattern import Source
from life_logic.render.html import paragraph
from life_logic.render.layout import percent
from life_logic.render.picture import COLOURS
from life_logic.render.svg import world_svg
from life_logic.world import PLANE, Rule, World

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


class SurveyRow(NamedTuple):
    rule: Rule
    words: Sequence[str]
    """A text for each column. Pictures take the place of the last two."""
    oscillators: Sequence[Found]
    spaceships: Sequence[Found]


def census_html(
    sentences: Sequence[str], replay: str | None, objects: Sequence[Found], rule: Rule
) -> str:
    """`replay` is the command that replays a soup, or None in the census of a pattern."""
    text = "".join(map(paragraph, sentences))
    heads = _cells("th", ["", "object", "apgcode"]) + _numbers("th", ["count", "share"])
    if replay:
        heads += _numbers("th", ["soup"])
        text += f"<p>To replay a soup: <code>{escape(replay)}</code></p>"
    rows = [_object_row(one, rule) for one in objects]
    return f'<div class="census">{_STYLE}{text}{_table(heads, rows)}</div>'


def survey_html(columns: Sequence[str], survey: Sequence[SurveyRow]) -> str:
    rows = []
    for rule, words, oscillators, spaceships in survey:
        row = _cells("td", words[:2]) + _numbers("td", words[2:-2])
        for objects in oscillators, spaceships:
            row += f"<td>{''.join(_figure(one, rule) for one in objects)}</td>"
        rows.append(row)
    heads = _cells("th", columns[:2]) + _numbers("th", columns[2:-2]) + _cells("th", columns[-2:])
    key = paragraph(
        "The verdict is what most of a rule's soups do. The lifespan is the mean, in generations, "
        "of those that died or settled."
    )
    return f'<div class="census">{_STYLE}{key}{_table(heads, rows)}</div>'


def page(title: str, body: str) -> str:
    return (
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n</head>\n"
        '<body style="font-family:system-ui,sans-serif;margin:2em auto;padding:0 1em;'
        f'max-width:75em">\n<h1>{escape(title)}</h1>\n{body}\n</body>\n</html>\n'
    )


def _table(heads: str, rows: Sequence[str]) -> str:
    if not rows:
        return ""
    body = "".join(f"<tr>{row}</tr>\n" for row in rows)
    table = f"<table><thead><tr>{heads}</tr></thead>\n<tbody>\n{body}</tbody></table>"
    return f'<div class="rows">{table}</div>'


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
