"""Runs SWI-Prolog as a child process, within limits of time and output."""

import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from life_logic import limits
from life_logic.errors import (
    LifeLogicError,
    LimitError,
    MissingToolError,
    TimeLimitError,
    printable,
)
from life_logic.wording import option

INSTALL = "Install SWI-Prolog (on Debian or Ubuntu: apt-get install swi-prolog-nox)."


def available() -> bool:
    return shutil.which("swipl") is not None


def output_of(program: str, goal: str, seconds: float, name: str) -> str:
    """What the goal prints once the program text is loaded. `name` is for messages."""
    if not available():
        raise MissingToolError(f"Checking against {name} needs the program swipl. {INSTALL}")
    with tempfile.TemporaryDirectory() as folder:
        script, out, err = (Path(folder, part) for part in ("check.pl", "out", "err"))
        script.write_text(f"{program}\nlife_logic_main :- {goal}.\n", encoding="utf-8")
        command = [
            "swipl",
            "-q",
            "-f",
            "none",
            "-g",
            "life_logic_main",
            "-t",
            "halt(0)",
            str(script),
        ]
        with out.open("wb") as stdout, err.open("wb") as stderr:
            child = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr
            )
        try:
            _wait(child, seconds, (out, err), name)
        finally:
            child.kill()
            child.wait()
        if child.returncode:
            said = printable(err.read_bytes()[:1500].decode(errors="replace")).strip()
            raise LifeLogicError(
                f"SWI-Prolog could not run {name}:\n{said.replace(folder + os.sep, '')}"
            )
        return out.read_text(errors="replace", encoding="utf-8")


def _wait(
    child: "subprocess.Popen[bytes]", seconds: float, outputs: tuple[Path, ...], name: str
) -> None:
    deadline = time.monotonic() + seconds
    while child.poll() is None:
        if time.monotonic() > deadline:
            raise TimeLimitError(
                f"SWI-Prolog did not finish {name} in {seconds:g} s, so nothing is decided. "
                f"Allow more with {option('timeout')}, or ask for fewer generations."
            )
        if sum(path.stat().st_size for path in outputs) > limits.FILE_BYTES:
            raise LimitError(
                f"{name} printed more than {limits.FILE_BYTES >> 20} MB and was stopped."
            )
        time.sleep(0.005)
