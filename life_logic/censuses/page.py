"""A census or a survey as HTML, with a picture of each object. It needs no other file."""

from collections.abc import Iterable, Sequence
from html import escape

from life_logic import limits
from life_logic.censuses.objects import OVERSIZED
from life_logic.censuses.results import (
    SURVEY_COLUMNS,
    Census,
    Found,
    percent,
    replay_of,
    summary_of,
    survey_row,
    under,
)
from life_logic.formats import apgcode
from life_logic.formats.pattern import Source
from life_logic.render.colours import COLOURS
from life_logic.render.html import paragraph
from life_logic.render.svg import world_svg
from life_logic.wording import counted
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


def census_page(census: Census) -> str:
    return _page(f"A census under {under(census)}", census_html(census))


def census_html(census: Census) -> str:
    sentences = "".join(map(paragraph, summary_of(census)))
    heads = _cells("th", ["", "object", "apgcode"]) + _numbers("th", ["count", "share"])
    if census.recipe:
        heads += _numbers("th", ["soup"])
        command = escape(replay_of(census, "SOUP") or "")
        sentences += f"<p>To replay a soup: <code>{command}</code></p>"
    rows = [_object_row(one, census.rule) for one in census.objects]
    return f'<div class="census">{_STYLE}{sentences}{_table(heads, rows)}</div>'


def survey_page(censuses: Sequence[Census]) -> str:
    rows = []
    for census in censuses:
        words, kinds = survey_row(census), (census.oscillators, census.spaceships)
        figures = ("".join(_figure(one, census.rule) for one in some) for some in kinds)
        pictures = "".join(f"<td>{some}</td>" for some in figures)
        rows.append(_cells("td", words[:2]) + _numbers("td", words[2:-2]) + pictures)
    heads = _cells("th", SURVEY_COLUMNS[:2]) + _numbers("th", SURVEY_COLUMNS[2:-2])
    table = _table(heads + _cells("th", SURVEY_COLUMNS[-2:]), rows)
    key = paragraph(
        "The verdict is what most of a rule's soups do. The lifespan is the mean, in generations, "
        "of those that died or settled."
    )
    title = f"A survey of {counted(len(censuses), 'rule')}"
    return _page(title, f'<div class="census">{_STYLE}{key}{table}</div>')


def _page(title: str, body: str) -> str:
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
