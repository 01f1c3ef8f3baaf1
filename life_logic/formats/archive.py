"""A zip that holds patterns and their rule files. It is read in memory, and never unpacked."""

import io
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath

from life_logic import limits
from life_logic.errors import LifeLogicError, LimitError, did_you_mean, printable
from life_logic.files import stream_bytes, text_of
from life_logic.formats import WRITABLE
from life_logic.formats.rule_files import SUFFIXES
from life_logic.wording import worded

_SAVED_SUFFIXES = {suffix for saved in WRITABLE.values() for suffix in saved.suffixes}
# MCell's files are only read. A .dl or .json file beside a pattern is seldom one itself.
_PATTERN_SUFFIXES = {*_SAVED_SUFFIXES, ".mcl"} - {".dl", ".json"}
_COMPANION_SUFFIXES = (".lua", ".py", ".htm", ".html", ".md", ".png", ".gif", ".colors", ".icons")
_COMPANION_NAMES = ("readme", "license", "licence", "copying")
_DIRECTORY_ENTRY = b"PK\x01\x02"
_ENCRYPTED = 0x1  # a bit of an entry's flags
_MOST_LISTED = 40


class Archive:
    """The files of a zip. What is taken out of it counts towards one limit."""

    def __init__(self, data: bytes, name: str) -> None:
        self.name = name
        self._room = limits.FILE_BYTES
        if data.count(_DIRECTORY_ENTRY) > limits.ZIP_FILES:  # before zipfile builds each entry
            raise LimitError(f"{name} holds more than the limit of {limits.ZIP_FILES:,} files.")
        with self._refusing_damage():
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        self._files = {one.filename: one for one in self._zip.infolist() if _is_shown(one.filename)}

    def patterns(self) -> list[str]:
        """The files that are patterns, to judge by their names. Golly's often have no suffix."""
        others = sorted(file for file in self._files if not _is_a_companion(file))
        return [file for file in others if _suffix(file) in ("", *_PATTERN_SUFFIXES)] or others

    def chosen(self, wanted: str | None) -> str:
        """The file that the user named, or else the only pattern."""
        patterns = self.patterns()
        if wanted is not None:
            if wanted in self._files:
                return wanted
            mend = did_you_mean(wanted, self._files) or f"Its patterns are:{_listed(patterns)}"
            raise LifeLogicError(printable(f"{self.name} has no file {wanted}. {mend}"))
        if not patterns:
            raise LifeLogicError(
                f"{self.name} holds no pattern. Its files are:{_listed(sorted(self._files))}"
            )
        if len(patterns) > 1:
            example = printable(f"{self.name}/{patterns[0]}")
            by_path = f"Name one, as in {example}"
            if not os.path.isfile(self.name):
                by_path = f"Save the zip, and name one after its path, as in a.zip/{patterns[0]}"
            mend = worded(cli=by_path, python=by_path, studio="Choose one under File")
            raise LifeLogicError(
                f"{self.name} holds {len(patterns):,} patterns:{_listed(patterns)}\n"
                + printable(mend)
            )
        return patterns[0]

    def rule_files(self, pattern: str) -> dict[str, str]:
        """Each rule file's text, by its name without folders. One beside the pattern wins."""
        folder = PurePosixPath(pattern).parent
        paths = [PurePosixPath(file) for file in self._files]
        files = dict(zip(paths, self._files, strict=True))
        rules = [path for path in files if path.suffix.lower() in SUFFIXES]
        rules.sort(key=lambda path: path.parent == folder)
        winners = {path.name: files[path] for path in rules}
        return {name: self.text(file) for name, file in winners.items()}

    def text(self, file: str) -> str:
        entry, source = self._files[file], self.path_of(file)
        if entry.flag_bits & _ENCRYPTED:
            raise LifeLogicError(f"{source} needs a password. Unpack the zip, and open the file.")
        # zipfile unpacks the other methods with no bound on the size.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise LifeLogicError(
                f"{source} is compressed by a method other than deflate. Unpack the zip, and open "
                "the file."
            )
        self._check_room(entry.file_size)  # zipfile gives no more than this, even if it is false
        with self._refusing_damage(), self._zip.open(entry) as stream:
            data = stream_bytes(stream, source)
        self._check_room(len(data))  # it may have been gzipped too
        self._room -= len(data)
        return text_of(data, source)

    def path_of(self, file: str) -> str:
        return printable(f"{self.name}/{file}")

    def _check_room(self, size: int) -> None:
        if size > self._room:
            raise LimitError(
                f"The pattern and the rules in {self.name} unpack to more than the limit of "
                f"{limits.FILE_BYTES >> 20} MB."
            )

    @contextmanager
    def _refusing_damage(self) -> Iterator[None]:
        try:
            yield
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError) as error:
            reason = printable(str(error)[:200]) or "it ends too soon"
            raise LifeLogicError(f"{self.name} is a damaged zip file: {reason}.") from None


def _is_shown(file: str) -> bool:
    """Whether it is neither a folder nor hidden, as the files are that macOS adds."""
    path = PurePosixPath(file)
    is_hidden = path.name.startswith(".") or "__MACOSX" in path.parts
    return bool(path.name) and not (file.endswith("/") or is_hidden)


def _is_a_companion(file: str) -> bool:
    """Whether it is one of the rules, scripts and notes that come with patterns."""
    is_a_note = PurePosixPath(file).stem.lower() in _COMPANION_NAMES
    return is_a_note or _suffix(file) in (*SUFFIXES, *_COMPANION_SUFFIXES)


def _suffix(file: str) -> str:
    return PurePosixPath(file.lower().removesuffix(".gz")).suffix


def _listed(files: list[str]) -> str:
    lines = [printable(file) for file in files[:_MOST_LISTED]] or ["(none)"]
    if len(files) > _MOST_LISTED:
        lines.append(f"and {len(files) - _MOST_LISTED:,} more")
    return "".join(f"\n    {line}" for line in lines)
