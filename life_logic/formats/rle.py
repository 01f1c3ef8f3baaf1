"""Run-length encoding: the # lines and the header. The body is in rle_body."""

import re
from collections.abc import Iterator
from dataclasses import replace

from life_logic import limits
from life_logic.formats import comments, rle_body
from life_logic.formats.golly import (
    RuleLine,
    as_golly_stores,
    as_larger_than_life,
    origin,
    origin_in_a_file_of,
    rule_line,
    with_gollys_background,
)
from life_logic.formats.notation import rule_with_board
from life_logic.formats.pattern import Pattern, Source
from life_logic.formats.rule_files import as_one_file, carries_its_table
from life_logic.wording import from_option, in_a_list
from life_logic.world import Box, Cell, World, bounding_box

_HEADER = re.compile(
    r"x\s*=\s*(?P<x>[0-9]{1,18})\s*,?\s*y\s*=\s*(?P<y>[0-9]{1,18})(?P<keys>.*?)"
    r"(?:\s(?P<body>(?:[0-9]*[bo$] ?)*[0-9]*(?:\$[0-9bo$ ]*!?|o!)))?",
    re.IGNORECASE,
)
_KEY = re.compile(r"[\s,]*([A-Za-z]+)\s*=\s*(.*?)[\s,]*(?=(?<![^\s,])[A-Za-z]+\s*=(?!=)\s*\S|$)")
_HEADER_START = re.compile(r"^[^\S\n]*x\s*=", re.IGNORECASE | re.MULTILINE)
_ANOTHER_BODY = re.compile(r"^[^\S\n]*[0-9bo$]*(?:\$[0-9bo$]*o|o[0-9bo]*!)[0-9bo$]*!?\s*$", re.M)
_EXTRA = re.compile(
    r"(?:Pos\s*=\s*(-?[0-9]{1,18})\s*,\s*(-?[0-9]{1,18})|Gen\s*=\s*([0-9]{1,60}))\b"
    r"|(?!Pos\b|Gen\b)(\w+)\s*=\s*\S*|\S+"
)
_OF_STATES = re.compile(r"[0-9\s$.A-Xp-y]*+(?:!|\Z)")  # with no b and no o
_HEADER_MEND = "Write it like x = 3, y = 3, rule = B3/S23, on a line of its own."
_INVERTED_REMARK = f"{comments.MARK}# These are the dead cells, as Golly stores this rule."
CUT_SHORT_MEND = "Copy the whole of it again. To run just what is there, put a ! at its end."


def read(source: Source, is_literal: bool = False) -> Pattern:
    """Reads RLE. With `is_literal`, the cells are alive even where Golly would store the dead."""
    remarks: list[tuple[int, str]] = []
    notices: list[str] = []
    size, rule, start = None, RuleLine(), len(source.text)
    for offset, line in source.lines():
        if line.startswith("#"):
            remarks.append((offset, line))
        elif size is None and _HEADER_START.match(line):
            header = _HEADER.fullmatch(line)
            if header is None:
                raise source.error(offset, "cannot read this header", _HEADER_MEND, len(line))
            size = int(header["x"]), int(header["y"])
            rule = _rule_in_header(source, offset + header.start("keys"), header["keys"], notices)
            if header["body"]:
                start = offset + header.start("body")
                break
        else:
            start = offset
            break
    for offset, line in remarks:
        if comments.RULE_REMARK.match(line) and rule.rule is None:
            text = line[2:].lstrip()
            rule = rule_line(source, offset + len(line) - len(text), text)
    position, generation = _position_and_generation(source, remarks, notices)
    corner = _corner(position, size or (0, 0), rule)
    is_open = rule.rule is None and _OF_STATES.match(source.text, start)
    last_state = limits.STATES - 1 if is_open else rule.last_state
    body = rle_body.read(source, start, corner, last_state)
    if body.end is None:
        _check_not_cut_short(source, body.rows, size[1] if size else 0)
        notices.append("The RLE has no closing !, so it may have been cut short.")
    after = source.text[body.end :] if body.end else ""
    if _HEADER_START.search(after) or _ANOTHER_BODY.search(after):
        notices.append("The file holds more than one pattern; only the first was read.")
    if _HEADER_START.search(after):
        after = ""
    tail = [
        text if text[0] == "#" else f"#C {text}"
        for line in after.split("\n")
        if (text := line.strip())
    ]
    lines = [line for _, line in remarks]
    pattern = rule.pattern(body.states, generation, comments.about_in(lines + tail), notices)
    if not (is_literal or rule.is_literal):
        pattern = with_gollys_background(pattern)
    if pattern.is_inverted and _INVERTED_REMARK not in lines:
        notice = (
            f"{pattern.rule} has birth on 0, so as in Golly, the file holds the dead cells. If an "
            f"earlier life-logic saved it, use {from_option('rle-literal')}."
        )
        pattern = replace(pattern, notices=(*pattern.notices, notice))
    return comments.with_facts(pattern, source, lines)


def read_literally(source: Source) -> Pattern:
    return read(source, is_literal=True)


def _rule_in_header(source: Source, offset: int, keys: str, notices: list[str]) -> RuleLine:
    """Parses the header's rule. Other numeric keys, such as h and v, are ignored as in Golly."""
    rule, at, unused = RuleLine(), 0, []
    while keys[at:].strip(", \t"):
        key = _KEY.match(keys, at)
        if key and key[1].lower() == "rule":
            rule = rule_line(source, offset + key.start(2), key[2]) if key[2] else rule
        elif key and re.fullmatch(r"[-+]?[0-9.]+", key[2]):
            unused.append(f"{key[1]} = {key[2]}")
        else:
            raise source.error(offset + at, "cannot read this header", _HEADER_MEND, len(keys) - at)
        at = key.end()
    if unused:
        notices.append(f"The header's {in_a_list(unused)} had no effect, as in Golly.")
    return rule


def _check_not_cut_short(source: Source, rows: int, promised: int) -> None:
    if rows < promised:
        cause = f"cut short: {promised - rows:,} of its header's {promised:,} rows are missing"
        raise source.error(len(source.text.rstrip()), f"the RLE was {cause}", CUT_SHORT_MEND)


def _position_and_generation(
    source: Source, remarks: list[tuple[int, str]], notices: list[str]
) -> tuple[Cell | None, int]:
    position, generation, is_at_the_top = None, 0, True
    for offset, line in remarks:
        if not line.startswith("#CXRLE"):
            is_at_the_top = False
        elif not is_at_the_top:
            why = "as in Golly, it counts only at the very top"
            notices.append(source.left_out(offset, why))
        else:
            for match in _EXTRA.finditer(line, len("#CXRLE")):
                if match[1]:
                    position = int(match[1]), int(match[2])
                elif match[3]:
                    generation = int(match[3])
                elif match[4]:
                    notices.append(f"The #CXRLE key {match[4][:40]} is unknown, and had no effect.")
                else:
                    cause, mend = f"cannot read {match[0][:40]!r}", "Write it like Pos=-5,7 Gen=12."
                    raise source.error(offset + match.start(), cause, mend)
    return position, generation


def _corner(position: Cell | None, size: tuple[int, int], rule: RuleLine) -> Cell:
    """Where the body starts, by Golly's rules."""
    board, (across, down) = rule.board, origin(rule.board)
    if position or board is None or board.is_plane:
        x, y = position or (0, 0)
        return x + across, y + down
    (width, height), columns, rows = size, board.columns, board.rows
    if not (0 < width <= (columns or width) and 0 < height <= (rows or height)):
        width, height = columns, rows  # which starts it in the board's corner
    return across - width // 2, down - height // 2


def write(world: World) -> Iterator[str]:
    wide_rule = as_larger_than_life(world)
    stored = world if wide_rule else as_golly_stores(world)
    box = bounding_box(stored.cells) or Box(0, 0, 0, 0)
    across, down = origin_in_a_file_of(world) if stored.cells else (0, 0)
    if across or down or box.left or box.top or world.generation:
        generation = f" Gen={world.generation}" if world.generation else ""
        yield f"#CXRLE Pos={box.left - across},{box.top - down}{generation}\n"
    has_a_table = carries_its_table(world)
    yield from comments.written(replace(world, program=None) if has_a_table else world)
    if stored is not world:
        yield f"{_INVERTED_REMARK}\n"
    rule = wide_rule or rule_with_board(comments.header_rule(world), world.board)
    yield f"x = {box.width}, y = {box.height}, rule = {rule}\n"
    yield from rle_body.in_lines(rle_body.encoded(stored.states, box, world.rule.states > 2))
    if has_a_table:  # as Golly 5 has it
        yield f"\n{as_one_file(world.rule)}"
