"""Finds the rule file that a rule's name stands for."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from pathlib import Path

from life_logic.errors import LifeLogicError
from life_logic.files import read_text
from life_logic.formats.pattern import Source
from life_logic.progress import listening, notify
from life_logic.wording import front_end, option, worded
from life_logic.world import ProgramText, Rule, World

SUFFIXES = (".rule", ".table", ".tree")
_FOLDERS_VARIABLE = "LIFE_LOGIC_RULES"
GOLLYS_FOLDERS = (
    "~/.golly/Rules",
    "~/Library/Application Support/Golly/Rules",
    "~/AppData/Roaming/Golly/Rules",
    "/usr/local/share/golly/Rules",
    "/usr/share/golly/Rules",
    "/Applications/Golly/Rules",
)

_HEADING = re.compile(r"^@RULE[ \t]+(\S+)", re.MULTILINE)
_RUNNABLE = re.compile(r"^@(?:TABLE|TREE)\b", re.MULTILINE)
_NAME = re.compile(r"[^/\\\x00-\x1f]{1,200}")  # a name from a file must not lead to another folder


@dataclass(frozen=True)
class Nearby:
    """The places that belong to the pattern being read."""

    carried: ProgramText | None = None
    """The rule file that its own text holds."""
    zipped: Mapping[str, str] = field(default_factory=dict)
    """The rule files in its zip, by name."""
    folder: Path | None = None
    has_text: bool = False
    """Whether the name is in a pattern's own text, and not in an option."""


_NOWHERE = Nearby()
_nearby = ContextVar("nearby", default=_NOWHERE)


@contextmanager
def looking(nearby: Nearby) -> Iterator[None]:
    """Within this block, a rule's name is first looked up in these places."""
    token = _nearby.set(replace(nearby, carried=nearby.carried or _nearby.get().carried))
    try:
        yield
    finally:
        _nearby.reset(token)


@contextmanager
def carrying(program: ProgramText | None) -> Iterator[None]:
    """Within this block, the program answers to its rule's name, if it is a rule file."""
    nearby = _nearby.get()
    if program and _is_a_rule_file(program.text):
        nearby = replace(nearby, carried=program)
    with looking(nearby):
        yield


def parted_from_its_rule(source: Source) -> tuple[Source, ProgramText | None]:
    """A pattern's text, and the rule file that follows its closing !, if one does."""
    text = source.text
    heading = _HEADING.search(text) if "@RULE" in text else None
    if heading is None:
        return source, None
    before = text[: heading.start()]
    if not re.sub(r"(?m)^\s*#.*", "", before).strip():
        mend = f"To run it, {give_it_as_the_program()}."
        raise LifeLogicError(f"{source.name} is a rule file, and holds no pattern. {mend}")
    if "!" not in before:
        return source, None
    rule_file = ProgramText(text[heading.start() :], f"{heading[1]}.rule", is_carried=True)
    return Source(before, source.name), rule_file


def program_to_carry(rule: Rule) -> ProgramText | None:
    """The rule's table, if a saved world has to carry it."""
    table = rule.table
    return (
        ProgramText(table.text, table.source, is_carried=True) if table and table.travels else None
    )


def carries_its_table(world: World) -> bool:
    """Whether the world's program is the rule file of its own rule."""
    return world.program is not None and world.program == program_to_carry(world.rule)


def as_one_file(rule: Rule) -> str:
    """The rule's table or tree as a .rule file, which is what may follow an RLE."""
    assert rule.table
    text = rule.table.text
    if not _RUNNABLE.search(text):
        is_a_tree = re.search(r"^\s*num_states", text, re.MULTILINE)
        text = f"{'@TREE' if is_a_tree else '@TABLE'}\n{text}"
    return text if _HEADING.search(text) else f"@RULE {rule}\n{text}"


def _is_a_rule_file(text: str) -> bool:
    from life_logic.language.syntax.reading import TABLE, syntax_of  # few patterns need it

    return syntax_of(text) is TABLE


def _can_be_run(name: str, text: str) -> bool:
    """Some .rule files have only colours or icons."""
    return not name.endswith(".rule") or _RUNNABLE.search(text) is not None


def rule_in(text: str, source: str) -> Rule:
    from life_logic.language.tables.rule_file import read_rule_file  # few runs need it

    file = read_rule_file(text, source)
    notify(*file.notices)
    return file.rule


def carried_rule(name: str) -> Rule | None:
    """The rule from the pattern's own text. It answers to its file's name and to its @RULE."""
    carried = _nearby.get().carried
    if carried and _can_be_run(carried.source, carried.text):
        text, source = carried.text, carried.source
        with listening(on_notice=lambda notice: None):  # it may not be the rule that is wanted
            names = str(rule_in(text, source)), *_HEADING.findall(text)
        if name in names:
            return rule_in(text, source)
    return None


def nearby_rule(name: str) -> Rule | None:
    """The rule from the pattern's zip, else from beside the pattern."""
    nearby = _nearby.get()
    for file in (name + suffix for suffix in SUFFIXES):
        if file in nearby.zipped and _can_be_run(file, nearby.zipped[file]):
            return rule_in(nearby.zipped[file], file)
    return _rule_among(name, [nearby.folder] if nearby.folder else [])


def installed_rule(name: str) -> Rule | None:
    """The rule from the folders of LIFE_LOGIC_RULES, else from an installed Golly's."""
    rule = _rule_among(name, _users_folders() + _gollys_folders())
    if rule and rule.table and str(rule) == name:
        return replace(rule, table=replace(rule.table, travels=False))
    return rule


def nearby_file(name: str) -> str | None:
    """The name of a rule file for this rule, in the pattern's zip or beside it. It is not read."""
    nearby = _nearby.get()
    for file in (name + suffix for suffix in SUFFIXES if _NAME.fullmatch(name)):
        if file in nearby.zipped or (nearby.folder and os.path.isfile(nearby.folder / file)):
            return file
    return None


def names_of_files() -> list[str]:
    """The rules that have a file in any of the places that are searched."""
    nearby = _nearby.get()
    files = list(map(Path, nearby.zipped))
    for folder in filter(None, [nearby.folder, *_users_folders(), *_gollys_folders()]):
        files += folder.glob("*")
    return sorted({file.stem for file in files if file.suffix in SUFFIXES})


def file_at_hand(name: str) -> str:
    """A sentence on a file with the rule's name that did not serve; empty if there is none."""
    if file := nearby_file(name):
        return f"The file {file} has no @TABLE or @TREE section."
    with looking(Nearby(folder=Path())):  # the working folder is not searched
        file = nearby_file(name)
    if file is None or front_end() == "studio":
        return ""
    return (
        f"If you mean the file {file}, give it as {option('program')}. Where rules are compared, "
        f"write {file}."
    )


def places_searched(name: str) -> str:
    """Says where a rule file was looked for, and how to supply one."""
    places, nearby = [], _nearby.get()
    if nearby.has_text:
        places.append("in the pattern's own text")
    if nearby.zipped:
        places.append("in the pattern's zip")
    if nearby.folder:
        places.append(f"beside the pattern, in {nearby.folder.absolute()}")
    users = ", ".join(map(str, _users_folders())) or "it is not set"
    gollys = ", ".join(map(str, _gollys_folders())) or "none is installed"
    places += [f"in the folders of {_FOLDERS_VARIABLE} ({users})", f"in Golly's ({gollys})"]
    return (
        f"No {name}.rule, .table or .tree with a table or tree was found {'; '.join(places)}. Put "
        f"the rule's file in one of these places, or {give_it_as_the_program()}."
    )


def give_it_as_the_program() -> str:
    """The mend for a rule file that is not found by its name."""
    give = f"give it as {option('program')}"
    return worded(cli=give, python=give, studio="paste its text under Clauses")


def _users_folders() -> list[Path]:
    listed = os.environ.get(_FOLDERS_VARIABLE, "").split(os.pathsep)
    return [Path(os.path.expanduser(folder)) for folder in listed if folder]


def _gollys_folders() -> list[Path]:
    folders = map(os.path.expanduser, GOLLYS_FOLDERS)
    return [Path(folder) for folder in folders if os.path.isdir(folder)]


def _rule_among(name: str, folders: list[Path]) -> Rule | None:
    for folder in folders if _NAME.fullmatch(name) else []:
        for suffix in SUFFIXES:
            path = str(folder / (name + suffix))
            if os.path.isfile(path) and _can_be_run(path, text := read_text(path)):
                return rule_in(text, path)
    return None
