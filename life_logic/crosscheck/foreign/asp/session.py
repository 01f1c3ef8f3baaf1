"""clingo with someone's answer set program loaded, by way of worker.py."""

import json
import os
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from life_logic.crosscheck.foreign.child import Child, Reply, SilentError, if_trusted
from life_logic.crosscheck.foreign.terms import Compound, Key, Term, term_of
from life_logic.errors import Diagnostic, LifeLogicError, MissingToolError, Place, TextError
from life_logic.files import read_text
from life_logic.formats.pattern import Source
from life_logic.language.check.strata import reachable

_WORKER = Path(__file__).with_name("worker.py")
_MESSAGE = re.compile(r"<string>:(\d+):(\d+)\S*: (?:error|note): (.*)")

_NO_CODE = re.compile(
    r"""%\*[\s\S]*?\*%|%.*|/\*[\s\S]*?\*/|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'"""
)
_A_DIRECTIVE = re.compile(
    r"(?m)^[ \t]*#(?:const\s+\w+\s*=.*\.|show\s*(?:-?\w+\s*/\s*\d+\s*)?\.|include\s*[\"<].*\."
    r"|program\s+\w+(?:\(.*\))?\.|script\s*\()"
)
_OF_ASP = re.compile(
    r"#(?:count|sum|min|max|show|external|defined)\b|\w\.\.\w|!=|\bnot\s+\w|\{.*:.*\}"
)
_OF_PROLOG = re.compile(
    r"\\\+|\\=|=<|=:=|->|\s(?:is|ins?)\s|\[|!\s*[,.]|:-\s*(?:use_module|dynamic|initialization)|&"
)
_INCLUDE = re.compile(r'#include\s*(?:"([^"\n]*)"|<\w+>)\s*\.')
_SCRIPT = re.compile(r"#script\b")


class AspRule(NamedTuple):
    number: int
    heads: list[Compound]
    """Empty for a constraint."""
    body: list[Compound]
    is_a_fact: bool
    is_a_choice: bool

    def defines(self, key: Key) -> bool:
        return any(head.key == key for head in self.heads)


class Question(NamedTuple):
    """The program without some rules, and with some more."""

    without: Sequence[int]
    text: str
    afterwards: str
    """Rules that are grounded after all the steps of an incremental program."""
    constants: Mapping[str, int]


class Session:
    def __init__(self, file: Source, is_trusted: bool, seconds: float) -> None:
        if not find_spec("clingo"):
            raise MissingToolError(
                f'Checking {file.name} needs clingo. Install it with pip install ".[all]".'
            )
        self.file, self.is_trusted, self.seconds = file, is_trusted, seconds
        self._sources = _with_includes(file, is_trusted)
        self._child, reply = self._started()
        self.constants: dict[str, int] = reply["constants"]
        self.shown: set[Key] = {(name, arity) for name, arity in reply["shown"]}
        self._below = cache(self._reached)
        facts, choices = set(reply["facts"]), set(reply["choices"])
        self.rules = [
            AspRule(number, _atoms(heads), _atoms(body), number in facts, number in choices)
            for number, heads, body in reply["rules"]
        ]

    def close(self) -> None:
        self._child.close()

    def depends_on(self, outer: Key, inner: Key) -> bool:
        return inner in self._below(outer)

    def irrelevant_to(self, names: frozenset[str]) -> list[AspRule]:
        """The rules that cannot bear on these relations, nor on whether there is an answer set."""
        keys = {head.key for rule in self.rules for head in rule.heads}
        if any(name == "+" for name, _ in keys):  # -p and p exclude each other
            return []
        roots = {key for key in keys if key[0] in names or self.depends_on(key, key)}
        roots |= {atom.key for rule in self.rules if not rule.heads for atom in rule.body}
        needed = roots.union(*map(self._below, roots))
        return [
            one for one in self.rules if one.heads and needed.isdisjoint(h.key for h in one.heads)
        ]

    def _reached(self, start: Key) -> set[Key]:
        """All that a relation depends on, directly or not."""

        def used_by(key: Key) -> list[Key]:
            return [atom.key for rule in self.rules if rule.defines(key) for atom in rule.body]

        return reachable(used_by(start), used_by)

    def ask(self, question: Question, mode: str, seconds: float) -> Reply:
        """`mode` is two, brave, cautious, wrong or existence. Raises `SilentError`."""
        if not self._child.is_running:
            self._child, _ = self._started()
        return self._checked(
            self._child.ask(json.dumps({**question._asdict(), "mode": mode}), seconds)
        )

    def _started(self) -> tuple[Child, Reply]:
        folders = [path for path in sys.path if os.path.isabs(path)]
        python = [sys.prefix, sys.base_prefix, os.path.realpath(sys.executable)]
        readable = [*map(Path, (*python, *folders)), _WORKER]
        variables = {"PYTHONPATH": os.pathsep.join(folders)}
        child = Child(
            [sys.executable, "-P", "-B", str(_WORKER)],
            None if self.is_trusted else readable,
            variables,
        )
        request = {
            "texts": [source.text for source in self._sources],
            "is_trusted": self.is_trusted,
        }
        try:
            return child, self._checked(child.ask(json.dumps(request), self.seconds))
        except SilentError:
            raise LifeLogicError(f"clingo ended while it read {self.file.name}.") from None
        except LifeLogicError:
            child.close()
            raise

    def _checked(self, reply: Reply) -> Reply:
        if "errors" in reply:
            raise TextError(*self._faults(reply["errors"][:5]))
        return reply

    def _faults(self, messages: list[str]) -> Iterator[Diagnostic]:
        lines = [
            (source.name, number, text)
            for source in self._sources
            for number, text in enumerate(source.text.split("\n"), start=1)
        ]
        for message in messages:
            first, *notes = _MESSAGE.findall(message) or [("0", "1", message.strip())]
            cause = f"clingo says: {first[2].removesuffix(' in:')}"
            place = Place(self.file.name, 0)
            if 0 < int(first[0]) <= len(lines):
                name, number, text = lines[int(first[0]) - 1]
                place = Place(name, number, int(first[1]), 1, text)
            yield Diagnostic(place, cause, "; ".join(note[2] for note in notes))


def _atoms(values: list[object]) -> list[Compound]:
    terms: Iterator[Term] = map(term_of, values)
    return [term if isinstance(term, Compound) else Compound(str(term)) for term in terms]


# The program's text


def is_asp(text: str) -> bool:
    code = _NO_CODE.sub('""', text)
    if _A_DIRECTIVE.search(code):
        return True
    return ":-" in code and bool(_OF_ASP.search(code)) and not _OF_PROLOG.search(code)


def _with_includes(file: Source, is_trusted: bool) -> list[Source]:
    """The file and all that it includes, each once, with the #include lines blanked out.

    clingo is given only these texts, so it opens no file itself.
    """
    folder = Path(file.name).resolve().parent
    waiting, found = [file], dict[Path, Source]()
    while waiting:
        source = waiting.pop(0)
        code = re.sub(r"%\*[\s\S]*?\*%|%.*", _blank, source.text)
        if not is_trusted and (script := _SCRIPT.search(code)):
            raise _refusal(source, script.start(), "it has a script, and it is confined")
        text = _INCLUDE.sub(_blank, source.text).replace("#include", "#?      ")
        found[Path(source.name).resolve()] = Source(text, source.name)
        for include in (one for one in _INCLUDE.finditer(code) if one[1] is not None):
            path = Path(source.name).parent / include[1]
            if not (is_trusted or path.resolve().is_relative_to(folder)):
                cause = "it includes a file from outside its folder, and it is confined"
                raise _refusal(source, include.start(), cause)
            if path.resolve() not in {*found, *(Path(one.name).resolve() for one in waiting)}:
                waiting.append(Source(read_text(path), str(path)))
    return list(found.values())


def _blank(found: re.Match[str]) -> str:
    return re.sub(r"[^\n]", " ", found[0])


def _refusal(source: Source, offset: int, cause: str) -> TextError:
    width = len(source.text[offset:].partition("\n")[0])
    return source.error(offset, cause, if_trusted(), width)
