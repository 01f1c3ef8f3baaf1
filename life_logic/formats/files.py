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

_CHUNK = 2**22


def read_text(path: str | PathLike[str]) -> str:
    """A file's text."""
    try:
        with open(path, "rb") as file:
            return stream_text(file, str(path))
    except FileNotFoundError:
        raise LifeLogicError(f"There is no file {path}. Check the name and the folder.") from None
    except (OSError, ValueError) as error:
        raise LifeLogicError(f"Cannot read {path}: {_reason(error)}.") from None


def stream_text(stream: IO[bytes], source: str) -> str:
    """The text of a stream, gzipped or not, with every line ending made a newline."""
    data = _within_limit(stream, source)
    if data.startswith(b"\x1f\x8b"):
        try:
            data = _within_limit(gzip.GzipFile(fileobj=io.BytesIO(data)), source)
        except (OSError, EOFError, zlib.error) as error:
            raise LifeLogicError(f"{source} is a damaged gzip file: {error}.") from None
    if data.startswith(b"PK\x03\x04"):
        raise LifeLogicError(f"{source} is a zip archive. Unpack it, and open a file from inside.")
    utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if utf16 else "utf-8-sig")
    except UnicodeDecodeError:
        text = data.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")
    if "\0" in text:
        raise LifeLogicError(f"{source} is not a text file. If it should be, save it as UTF-8.")
    return tidied(text)


def tidied(text: str) -> str:
    """Text with plain newlines, and with plain spaces where a web page indents with fixed ones."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if "\xa0" in text:
        return re.sub(r"(?m)^[ \t\xa0]+", lambda indent: indent[0].replace("\xa0", " "), text)
    return text


def _within_limit(stream: IO[bytes] | gzip.GzipFile, source: str) -> bytearray:
    data = bytearray()
    while chunk := stream.read(_CHUNK):
        if len(data) + len(chunk) > limits.FILE_BYTES:
            raise LimitError(f"{source} holds more than the limit of {limits.FILE_BYTES >> 20} MB.")
        data += chunk
    return data


@contextmanager
def whole_file(path: str | PathLike[str]) -> Iterator[IO[bytes]]:
    """A file to write, which takes the path's place only once it is complete."""
    try:
        if Path(path).exists() and not Path(path).is_file():  # a pipe or a device
            with open(path, "wb") as file:
                yield file
            return
        target = Path(path).resolve()
        draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.part")
        try:
            with open(draft, "xb") as file:
                yield file
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise LifeLogicError(f"Cannot write {path}: {_reason(error)}.") from None


def _reason(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()
