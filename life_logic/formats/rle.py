"""Run-length encoding: the # lines and the header. The body is in rle_body."""

import re
from collections.abc import Iterator

from life_logic.formats import rle_body
from life_logic.formats.golly import RuleLine, origin, rule_line
from life_logic.formats.notation import golly_has, rule_with_board
from life_logic.formats.pattern import Pattern, Source, one_line
from life_logic.world import About, Box, Cell, World, bounding_box

_HEADER = re.compile(
    r"x\s*=\s*([0-9]{1,18})\s*,?\s*y\s*=\s*([0-9]{1,18})\s*,?\s*(?:rule\s*=\s*(.*?)[\s,]*)?",
    re.IGNORECASE,
)
_HEADER_START = re.compile(r"^[^\S\n]*x\s*=", re.IGNORECASE | re.MULTILINE)
_EXTRA = re.compile(
    r"(?:Pos\s*=\s*(-?[0-9]{1,18})\s*,\s*(-?[0-9]{1,18})|Gen\s*=\s*([0-9]{1,60}))\b|\S+"
)


def read(source: Source) -> Pattern:
    remarks: list[tuple[int, str]] = []
    header, rule, start = None, RuleLine(), len(source.text)
    for offset, line in source.lines():
        if line.startswith("#"):
            remarks.append((offset, line))
        elif header is None and _HEADER_START.match(line):
            header = _HEADER.fullmatch(line)
            if header is None:
                mend = "Write it like x = 3, y = 3, rule = B3/S23, on a line of its own."
                raise source.error(offset, "cannot read this header", mend, len(line))
            rule = rule_line(source, offset + header.start(3), header[3]) if header[3] else rule
        else:
            start = offset
            break
    for offset, line in remarks:
        if line.startswith("#r ") and rule.rule is None:
            rule = rule_line(source, offset + 3, line[3:])
    position, generation = _position_and_generation(source, remarks)
    corner = _corner(position, (int(header[1]), int(header[2])) if header else (0, 0), rule)
    cells, end = rle_body.read(source, start, corner, rule.is_history)
    notices = [] if end else ["The RLE has no closing !, so it may have been cut short."]
    after = source.text[end:] if end else ""
    if _HEADER_START.search(after):
        notices.append("The file holds more than one pattern; only the first was read.")
        after = ""
    tail = [
        text if text[0] == "#" else f"#C {text}"
        for line in after.split("\n")
        if (text := line.strip())
    ]
    return rule.pattern(cells, generation, _about([line for _, line in remarks] + tail), notices)


def _position_and_generation(
    source: Source, remarks: list[tuple[int, str]]
) -> tuple[Cell | None, int]:
    position, generation = None, 0
    for offset, line in remarks:
        if not line.startswith("#CXRLE"):
            break  # as in Golly, it counts only at the very top
        for match in _EXTRA.finditer(line, len("#CXRLE")):
            if match[1]:
                position = int(match[1]), int(match[2])
            elif match[3]:
                generation = int(match[3])
            else:
                mend = "Write it like #CXRLE Pos=-5,7 Gen=12."
                raise source.error(offset + match.start(), f"cannot read {match[0][:40]!r}", mend)
    return position, generation


def _corner(position: Cell | None, size: tuple[int, int], rule: RuleLine) -> Cell:
    """Where the body starts, by Golly's rules."""
    board, (across, down) = rule.board, origin(rule.board)
    if position or not (board and board.finite):
        x, y = position or (0, 0)
        return x + across, y + down
    fits = 0 < size[0] <= board.columns and 0 < size[1] <= board.rows
    return (across - size[0] // 2, down - size[1] // 2) if fits else (1, 1)


def _about(remarks: list[str]) -> About:
    credits, comments = {"N": "", "O": ""}, []
    for line in remarks:
        tag, text = line[1:2], line[2:].removeprefix(" ")
        if tag in credits and not credits[tag]:
            credits[tag] = text
        elif not line.startswith(("#CXRLE", "#r ")):
            comments.append(text if tag in "CcDNO " else line[1:])
    return About(credits["N"], credits["O"], tuple(comments))


def write(world: World) -> Iterator[str]:
    box = bounding_box(world.cells) or Box(0, 0, 0, 0)
    board = world.board if golly_has(world.board) else None
    across, down = origin(board) if world.cells else (0, 0)
    if across or box.left or box.top or world.generation:
        generation = f" Gen={world.generation}" if world.generation else ""
        yield f"#CXRLE Pos={box.left - across},{box.top - down}{generation}\n"
    about = world.about
    yield from (
        f"#{tag} {one_line(text)}\n"
        for tag, text in (("N", about.name), ("O", about.author))
        if text
    )
    yield from (f"#C {one_line(comment)}".rstrip() + "\n" for comment in about.comments)
    yield f"x = {box.width}, y = {box.height}, rule = {rule_with_board(world.rule, world.board)}\n"
    yield from rle_body.write(world.cells, box)
