"""Bytes to text and back: files as people save them, and files written whole or not at all."""

import codecs
import gzip
import io
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import IO

from life_logic import limits
from life_logic.errors import LifeLogicError, LimitError

_BYTES_AT_ONCE = 2**23


def as_path(value: object, what: str = "A file's name") -> str:
    """A caller's path as text."""
    path = os.fspath(value) if isinstance(value, PathLike) else value
    if not isinstance(path, str):
        raise LifeLogicError(f"{what} must be text or a Path, not {value!r:.60}.")
    return path


def read_text(path: str | PathLike[str], code_page: str = "cp1252") -> str:
    """A file's text, which is in Unicode or else in this code page."""
    return text_of(read_bytes(path), str(path), code_page)


def read_bytes(path: str | PathLike[str]) -> bytes:
    """A file's bytes, after any gzip is undone."""
    try:
        with open(path, "rb") as file:
            return stream_bytes(file, str(path))
    except FileNotFoundError:
        raise LifeLogicError(f"There is no file {path}. Check the name and the folder.") from None
    except (OSError, ValueError) as error:
        raise LifeLogicError(f"Cannot read {path}: {_reason(error)}.") from None


def stream_bytes(stream: IO[bytes], source: str) -> bytes:
    """A stream's bytes, after any gzip is undone."""
    data = _within_limit(stream, source)
    if data.startswith(b"\x1f\x8b"):
        try:
            data = _within_limit(gzip.GzipFile(fileobj=io.BytesIO(data)), source)
        except (OSError, EOFError, zlib.error) as error:
            raise LifeLogicError(f"{source} is a damaged gzip file: {error}.") from None
    return data


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))  # the second holds no file


def split_at_zip(path: str | PathLike[str]) -> tuple[str, str | None]:
    """The file on disk and the name within it, for a path such as loops.zip/small.rle."""
    for parent in Path(path).parents:
        if os.path.isfile(parent):
            return str(parent), Path(path).relative_to(parent).as_posix()
    return str(path), None


def text_of(data: bytes, source: str, code_page: str = "cp1252") -> str:
    """The text in these bytes, with every line ending made a newline."""
    if is_zip(data):
        raise LifeLogicError(f"{source} is a zip archive. Unpack it, and open a file from inside.")
    text = _decoded(data, code_page)
    if "\0" in text:
        raise LifeLogicError(f"{source} is not a text file. If it should be, save it as UTF-8.")
    return tidied(text)


def _decoded(data: bytes, code_page: str) -> str:
    """The text in the first encoding that fits. Latin-1 takes the bytes that a code page lacks."""
    from charset_normalizer import from_bytes

    # With no chunks to sample, the library does not judge which text looks likeliest. Its
    # judgement would garble short UTF-8.
    fits = from_bytes(
        data.removeprefix(codecs.BOM_UTF8),
        steps=1,
        chunk_size=0,
        cp_isolation=["utf_8", "utf_16", code_page, "latin_1"],
        preemptive_behaviour=False,
    )
    return str(fits.best())


def tidied(text: str) -> str:
    """Text with plain newlines, and with plain spaces where a web page indents with fixed ones."""
    text = text.removeprefix("\ufeff")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\xa0" in text:
        return re.sub(r"(?m)^[ \t\xa0]+", lambda indent: indent[0].replace("\xa0", " "), text)
    return text


def _within_limit(stream: IO[bytes] | gzip.GzipFile, source: str) -> bytes:
    """Reads in pieces, since one read would reserve room for the largest file there may be."""
    data = io.BytesIO()
    is_at_the_end = False
    while not is_at_the_end:
        is_at_the_end = data.write(stream.read(_BYTES_AT_ONCE)) < _BYTES_AT_ONCE
        if data.tell() > limits.FILE_BYTES:
            raise LimitError(f"{source} holds more than the limit of {limits.FILE_BYTES >> 20} MB.")
    return data.getvalue()


@contextmanager
def whole_file(path: str | PathLike[str]) -> Iterator[IO[bytes]]:
    """A file to write, which takes the path's place only once it is complete."""
    with _refusing_to_write(path):
        if is_pipe_or_device(path):
            with open(path, "wb") as file:
                yield file
            return
        target = Path(os.path.realpath(path))
        draft = _draft_beside(target)
        try:
            with open(draft, "xb") as file:
                yield file
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def check_writable(path: str | PathLike[str]) -> None:
    """Refuse now what `whole_file` would refuse after the work. It leaves nothing behind."""
    with _refusing_to_write(path):
        target = Path(os.path.realpath(path))
        if target.is_dir() or str(path).endswith(os.sep):
            raise LifeLogicError(f"Cannot write {path}: it is a folder.")
        if Path(path).exists() and not os.access(path, os.W_OK):
            raise LifeLogicError(f"Cannot write {path}: permission denied.")
        if is_pipe_or_device(path):
            return
        if not target.parent.is_dir():
            raise LifeLogicError(f"Cannot write {path}: there is no folder {target.parent}.")
        draft = _draft_beside(target)
        try:
            draft.touch(exist_ok=False)
        finally:
            draft.unlink(missing_ok=True)


def check_not_replacing(output: str, source: str | PathLike[str] | int, what: str) -> None:
    """Refuse an output that is an input, by any path or link. `source` may be a descriptor."""
    try:
        is_the_same = os.path.isfile(output) and os.path.samestat(os.stat(output), os.stat(source))
    except (OSError, ValueError):
        return
    if is_the_same:
        raise LifeLogicError(
            f"Writing {output} would replace {what}, which is an input. Write to another file."
        )


def is_pipe_or_device(path: str | PathLike[str]) -> bool:
    return Path(path).exists() and not Path(path).is_file()


def _draft_beside(target: Path) -> Path:
    """A temporary file's path. It is short, since the target's name may be at the limit."""
    return target.with_name(f".life-logic-{os.urandom(6).hex()}.part")


@contextmanager
def _refusing_to_write(path: str | PathLike[str]) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except (OSError, ValueError) as error:
        raise LifeLogicError(f"Cannot write {path}: {_reason(error)}.") from None


def _reason(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()
