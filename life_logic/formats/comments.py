"""Reads and writes the comment lines of a pattern file.

What RLE, macrocell and RLE3 cannot hold is stored as a fact file inside their comments, on #CLL
lines. The facts give a board that Golly lacks, or clauses that no rule string says, with their rule
and the generations that they remember. Golly cannot run clauses, so the header of a file with
clauses has a rule with no births and no deaths.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from life_logic.errors import LifeLogicError
from life_logic.formats.notation import DEFAULT_RULE, golly_has, marking_of, parse_rule
from life_logic.formats.pattern import Pattern, Source, one_line
from life_logic.formats.rule_files import carries_its_table, program_to_carry
from life_logic.progress import listening
from life_logic.wording import from_option, option
from life_logic.world import About, ProgramText, Rule, World
from life_logic.world.cells import corner_of, expanded, shifted

MARK = "#CLL "
RULE_REMARK = re.compile(r"#r(?:\s|(?=[0-9/]|[BbSs][0-9/]))")
_KEEPS_ITS_MARKS = "# The marks are part of this world, and life-logic runs them."
_ABOUT_CLAUSES = (
    "# life-logic runs this pattern by the clauses below, which no rule string says.",
    "# Other programs see a rule with no births and no deaths.",
)
_ABOUT_A_TABLE = "# The lines below hold this pattern's rule file."
_WIDTH = 2_000  # characters, of up to four bytes each
_MOST_NOTICES = 5

# Comments that another program would act on.
_NAMES_A_RULE = re.compile(
    r"(?:#[rRU]|[#!%]+(?:[CcD]\b)?\s*(?i:rule(?:string)?)\b\s*[:=]?"
    r"|[#!%]+(?:[CcD]\b)?\s*x\s*=.*rule\s*=)\s*(\S.{0,200}?)\s*"
)
_REST_OF_LINE = re.compile(r".*")
_LIFEVIEWER = re.compile(r"\b(?:PASTE|RANDOMIZE)\b")
_XLIFE = re.compile(r"#[IB]\s+\S+(?:\s+-?[0-9]+)*\s*")
_CORNER = re.compile(r"#[PR]\s*(-?[0-9]+)\s+(-?[0-9]+)\s*")
_ROW = re.compile(r"[#!][#.Oo*]*\.[#.Oo*]*\s*")
_CELLS_OF_MCELL = re.compile(r"#L\s+[0-9.$A-X]+\s*")


def folded(line: str, mark: str = "#C+") -> str:
    """The line and a newline. A long one ends in a backslash, and goes on after the mark.

    Golly reads a line into a buffer, of 10,000 bytes for a macrocell and 20,000 otherwise, and
    takes what is left over for cells.
    """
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


def still_rule(like: Rule) -> Rule:
    """The rule with no births and no deaths, for the same grid and number of states."""
    return Rule.from_counts([], range(like.grid.counts.stop), like.grid, like.states)


def header_rule(world: World) -> Rule:
    return still_rule(world.rule) if world.program and not carries_its_table(world) else world.rule


def written(world: World) -> Iterator[str]:
    """Yields the world's name, author and comments, and any #CLL lines. Most worlds need none."""
    for tag, text in ("N", world.about.name), ("O", world.about.author):
        if text:
            yield folded(f"#{tag} {one_line(text)}")
    yield from (folded(f"#C {one_line(comment)}".rstrip()) for comment in world.about.comments)
    if marking_of(str(header_rule(world))):
        yield f"{MARK}{_KEEPS_ITS_MARKS}\n"
    if golly_has(world.board, world.rule.grid) and not world.program:
        return
    from life_logic.formats import facts

    lines = [] if golly_has(world.board, world.rule.grid) else [facts.board_fact(world.board)]
    if world.program:
        lines += [
            *([_ABOUT_A_TABLE] if carries_its_table(world) else _ABOUT_CLAUSES),
            facts.fact_text("file_version", 3),
            facts.fact_text("rule", str(world.rule)),
            *facts.program_facts(world.program),
        ]
    yield from (folded(MARK + line) for line in lines)
    if world.program:
        # Past cells are relative to the corner of the live cells, so that they move with them.
        step = [-part for part in corner_of(world.cells)]
        past = [shifted(expanded(cells), *step) if step else cells for cells in world.past]
        yield from (f"{MARK}{line}\n" for line in facts.past_facts(past))


def about_in(remarks: list[str]) -> About:
    """The name, the author and the comments in the # lines of a file."""
    credits, comments = {"N": "", "O": ""}, []
    for line in unfolded(remarks):
        tag, text = line[1:2], line[2:].removeprefix(" ")
        if tag in credits and not credits[tag]:
            credits[tag] = text
        elif not (line.startswith(("#CXRLE", MARK)) or RULE_REMARK.match(line)):
            comments.append(text if tag in "CcDNO " else line[1:])
    return About(credits["N"], credits["O"], tuple(comments))


def program_in(source: Source) -> ProgramText | None:
    """The program in a text's #CLL lines. It is needed first if the header names its rule."""
    if _ABOUT_A_TABLE not in source.text:
        return None
    more = _stated(source, [line for _, line in source.lines() if line.startswith("#")])
    return more.program if more else None


def _stated(source: Source, remarks: Sequence[str]) -> Pattern | None:
    lines = [line.removeprefix(MARK) for line in unfolded(remarks) if line.startswith(MARK)]
    if all(line.startswith("#") for line in lines):
        return None
    from life_logic.formats import facts

    return facts.read(Source("\n".join(lines), f"the {MARK}lines of {source.name}"))


def with_facts(pattern: Pattern, source: Source, remarks: Sequence[str]) -> Pattern:
    """The pattern with the board, rule, program and past from the #CLL lines in `remarks`."""
    if MARK + _KEEPS_ITS_MARKS in unfolded(remarks):
        pattern = pattern.with_marks(True)
    more = _stated(source, remarks)
    if more is None:
        return pattern
    is_its_table = more.rule is not None and more.program == program_to_carry(more.rule)
    if is_its_table and pattern.rule != more.rule:  # the header has been given another rule
        more = replace(more, rule=None, program=None)
    elif more.rule and not is_its_table and pattern.rule != still_rule(more.rule):
        raise LifeLogicError(
            f"{source.name} carries clauses, and its header has been changed to another rule. "
            f"Put {still_rule(more.rule)} back, or delete the {MARK}lines."
        )
    if corner := corner_of(pattern.cells):
        more = more.changed(lambda cells: shifted(cells, *corner))
    return replace(
        pattern,
        board=pattern.board or more.board,
        rule=more.rule or pattern.rule,
        program=more.program,
        past=more.past,
    )


def notices_of(source: Source, pattern: Pattern, form: str) -> list[str]:
    """Notices of comments from which another program would take cells, a position or a rule."""
    found = list(_meaningful_elsewhere(source, pattern, form))
    # The lines stay in the pattern's comments, so these are plain notices and not LeftOut.
    notices = [str(source.left_out(offset, why)) for offset, why in found[:_MOST_NOTICES]]
    if len(found) > _MOST_NOTICES:
        notices.append(f"So were {len(found) - _MOST_NOTICES:,} more such lines.")
    return notices


def _meaningful_elsewhere(source: Source, pattern: Pattern, form: str) -> Iterator[tuple[int, str]]:
    """Yields the offset of each such comment, and what it would do."""
    text, has_a_script = source.text, "[" in source.text and "[[" in source.text
    for offset, line in _comments(text):
        before = text[text.rfind("\n", 0, offset) + 1 : offset]
        if before.strip() and form not in ("rle", "rle-literal"):
            continue
        if has_a_script and _LIFEVIEWER.search(line):
            yield offset, "in LifeViewer it adds cells, and here it does not"
        elif before.strip():
            continue
        elif _XLIFE.fullmatch(line):
            yield offset, "in Xlife it brings in other cells, and here it does not"
        elif (corner := _CORNER.fullmatch(line)) and form != "life105":
            if int(corner[1]) or int(corner[2]):
                yield offset, "some programs take it for the pattern's position"
        elif _names_another_rule(line, pattern):
            yield offset, f"it seems to name another rule. To have that, use {option('rule')}"
        elif _CELLS_OF_MCELL.fullmatch(line) and form != "mcell":
            yield offset, f"if it holds cells, use {from_option('mcell')}"
        elif form in ("cells", "life105") and _looks_like_a_row(line, text):
            yield offset, "it is a comment here, though it looks like a row of cells"


def _comments(text: str) -> Iterator[tuple[int, str]]:
    """Yields each comment's offset and text. Searching for one mark at a time is much faster."""
    marked = [found for mark in "#!%" for found in _from(mark, text)]
    end = 0
    for comment in sorted(marked, key=re.Match.start):
        if comment.start() >= end:  # else the mark is inside another comment
            end = comment.end()
            yield comment.start(), comment[0]


def _from(mark: str, text: str) -> Iterator[re.Match[str]]:
    """The rest of each line that has the mark. `find` skips a long body faster than a regex."""
    end = 0
    while (start := text.find(mark, end)) >= 0 and (rest := _REST_OF_LINE.match(text, start)):
        yield rest
        end = rest.end()


def _names_another_rule(line: str, pattern: Pattern) -> bool:
    if named := _NAMES_A_RULE.fullmatch(line):
        own = pattern.rule or parse_rule(DEFAULT_RULE)[0]
        with suppress(LifeLogicError), listening(on_notice=lambda notice: None):
            has_clauses = pattern.program not in (None, program_to_carry(own))
            return parse_rule(named[1])[0] != (still_rule(own) if has_clauses else own)
    return False


def _looks_like_a_row(line: str, text: str) -> bool:
    """Whether a comment looks like a row of cells. A line of only # must be as long as a row."""
    if re.fullmatch(r"#{2,}\s*", line):
        return re.search(rf"(?m)^\s?[.Oo*]{{{len(line.strip())}}}\s?$", text[:20_000]) is not None
    return _ROW.fullmatch(line) is not None
