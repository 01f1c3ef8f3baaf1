"""What is kept on disk between runs only ever saves time."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from oracle import COMMAND, step

import life_logic as ll
from life_logic import cache, resources
from life_logic.language.built_in import open_program
from life_logic.transition.derivation import forget_derivations


def test_editing_a_clause_changes_the_result_with_a_warm_cache(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("LIFE_LOGIC_CACHE", str(tmp_path / "cache"))

    def population(text):
        Path("mine.dl").write_text(text)
        forget_derivations()
        printed = cli(
            "run",
            "row",
            "--program",
            "mine.dl",
            "--engine",
            "compiled",
            "--last",
            "--format",
            "json",
        )
        return json.loads(printed.stdout)["population"]

    text, life = open_program("two_lines").text, len(step(ll.load("row"), 4))
    assert population(text) == population(text) == life
    (entry,) = (tmp_path / "cache").glob("*.table")
    assert population(text.replace("Cell, 2", "Cell, 1")) != life
    other = next(path for path in entry.parent.glob("*.table") if path != entry)
    for damage in b"", b"\xff\x00", other.read_bytes(), entry.read_bytes().replace(b"A", b"B", 3):
        entry.write_bytes(damage)
        assert population(text) == life
    monkeypatch.setenv("LIFE_LOGIC_CACHE", str(entry / "not a folder"))
    assert population(text) == life


def test_a_program_edited_to_look_further_does_so_with_a_warm_cache(monkeypatch, tmp_path):
    def run(way):
        (tmp_path / "mine.dl").write_text(f"next_alive(Cell) <= alive(Other) & {way}")
        options = ["--program", tmp_path / "mine.dl", "--engine", "compiled", "-n", "1"]
        command = [*COMMAND, "run", "glider", "--last", "--format", "csv", *options]
        return subprocess.run(command, capture_output=True, text=True).stdout.split()[-1]

    near = "neighbour(Cell, 'e', Other)"
    far = "neighbour(Cell, 'e', Next) & neighbour(Next, 'e', Other)"
    monkeypatch.setenv("LIFE_LOGIC_CACHE", str(tmp_path))
    # Each moves the glider to the left, where the wall cuts it.
    assert run(near) == "1,4" and len(list(tmp_path.glob("*.local"))) == 1
    assert run(far) == "1,2" and len(list(tmp_path.glob("*.local"))) == 1


def test_two_processes_share_an_empty_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("LIFE_LOGIC_CACHE", str(tmp_path))
    command = [*COMMAND, "run", "acorn", "-n", "5206", "--last", "--format", "csv"]
    command += ["--engine", "compiled"]
    children = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    assert [child.communicate()[0].split()[-1] for child in children] == ["5206,633"] * 2
    assert sorted(path.suffix for path in tmp_path.iterdir()) == [".code", ".local", ".table"]


@pytest.mark.parametrize("engine", ["compiled", "hashlife"])
def test_only_code_that_knows_no_rule_is_cached_and_a_damaged_copy_is_not_run(
    monkeypatch, tmp_path, engine
):
    def population(rule):
        run = ["run", "acorn", "-n", "40", "--rule", rule, "--engine", engine, "--format", "csv"]
        printed = subprocess.run([*COMMAND, *run], capture_output=True, check=True).stdout
        return int(printed.split(b",")[-1])

    monkeypatch.setenv("LIFE_LOGIC_CACHE", str(tmp_path))
    for rule in "Life", "Seeds":
        assert population(rule) == len(step(ll.load("acorn", rule=rule), 40))
    (code,) = tmp_path.glob("*.code")
    code.write_bytes(code.read_bytes()[:-2000] + bytes(2000))
    assert population("Life") == len(step(ll.load("acorn"), 40))


def test_entries_are_keyed_by_all_the_source_that_makes_them(monkeypatch, tmp_path):
    package = Path(ll.__file__).parent
    makers = [*package.glob("engines/*/*kernel.py"), *package.glob("engines/*/wiring.py")]
    makers += package / "engines/tiles/finite.py", package / "engines/hashlife/leaves.py"
    for path in makers:
        for module in re.findall(r"(?m)^from life_logic(\S+) import", path.read_text()):
            assert module[1:].startswith(cache._MAKERS)
    shutil.copytree(package, tmp_path / "copy")
    monkeypatch.setattr(resources, "PACKAGE", tmp_path / "copy")
    digests = {cache._digest_of_our_code.__wrapped__()}
    edited = ["engines/circuit/machine.py", "transition/evaluator.py", "language/syntax/reading.py"]
    for name in edited:
        (tmp_path / "copy" / name).write_text("# edited")
        digests.add(cache._digest_of_our_code.__wrapped__())
    assert len(digests) == 1 + len(edited)
