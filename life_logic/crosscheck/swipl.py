"""Runs SWI-Prolog as a child process, within limits of time and output."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from life_logic import limits
from life_logic.errors import LifeLogicError, LimitError, MissingToolError, TimeLimitError
from life_logic.exports.prolog_clauses import quoted
from life_logic.progress import heartbeat
from life_logic.wording import option

INSTALL = "Install SWI-Prolog (on Debian or Ubuntu: apt-get install swi-prolog-nox)."


class Completed(NamedTuple):
    status: int
    printed: str
    complaints: str
    records: str
    """What the script wrote to the file that its fact life_logic_records/1 names."""


def available() -> bool:
    return shutil.which("swipl") is not None


def run(script: str, goal: str, seconds: float, name: str, traditional: bool = False) -> Completed:
    """Load the script and call the goal. `name` is for messages."""
    if not available():
        raise MissingToolError(f"Checking against {name} needs the program swipl. {INSTALL}")
    heartbeat()
    with tempfile.TemporaryDirectory() as folder:
        file, *outputs = (Path(folder, part) for part in ("check.pl", "out", "err", "records"))
        out, err, records = outputs
        records.touch()
        file.write_text(f"{script}\n{_ending(goal, records)}", encoding="utf-8")
        command = ["swipl", *(["--traditional"] if traditional else []), "-q", "-f", "none"]
        command += ["-g", "life_logic_main", "-t", "halt(0)", str(file)]
        with out.open("wb") as stdout, err.open("wb") as stderr:
            child = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                env=os.environ | {"LC_ALL": "C.UTF-8"},
            )
        try:
            status = child.wait(seconds)
        except subprocess.TimeoutExpired:
            _check_sizes(outputs, name)
            raise TimeLimitError(
                f"SWI-Prolog did not finish {name} in {seconds:g} s, so nothing is decided. "
                f"Allow more with {option('timeout')}, or ask for fewer generations."
            ) from None
        finally:
            child.kill()
            child.wait()
        _check_sizes(outputs, name)
        printed, said, recorded = (path.read_text("utf-8", errors="replace") for path in outputs)
        return Completed(status, printed, said.replace(folder + os.sep, ""), recorded)


def output_of(script: str, goal: str, seconds: float, name: str) -> str:
    """Returns what the goal prints. Raises if SWI-Prolog exits with an error."""
    done = run(script, goal, seconds, name)
    if done.status:
        raise LifeLogicError(f"SWI-Prolog could not run {name}:\n{done.complaints[:1500].strip()}")
    return done.printed


def _ending(goal: str, records: Path) -> str:
    """The script's last clauses: the records file, the main goal, and a file size limit if any."""
    return (
        f"life_logic_records({quoted(str(records))}).\n"
        ":- if(exists_source(library(rlimit))).\n"
        f":- use_module(library(rlimit)), ignore(catch(rlimit(fsize, _, {limits.FILE_BYTES}), _, "
        "true)).\n"
        ":- endif.\n"
        f"user:life_logic_main :- {goal}.\n"
    )


def _check_sizes(outputs: list[Path], name: str) -> None:
    if any(path.stat().st_size >= limits.FILE_BYTES for path in outputs):
        raise LimitError(f"{name} printed more than {limits.FILE_BYTES >> 20} MB and was stopped.")
