"""The manual is true: its commands give its output, and its links and limits hold."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from oracle import ROOT

from life_logic import limits
from life_logic.world.rule import named_notations

PAGES = {path.name: path for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]}


def blocks(name):
    """Each fenced block's language, file name and text."""
    fence = r'^```(\w*)(?: title="(.*?)")?\n(.*?)^```'
    return re.findall(fence, PAGES[name].read_text(), re.MULTILINE | re.DOTALL)


def pages_with(language):
    return sorted(name for name in PAGES if any(block[0] == language for block in blocks(name)))


def output_of(command, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    options = {"cwd": folder, "env": os.environ | {"PATH": path}, "text": True, "shell": True}
    return subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options
    ).stdout


@pytest.mark.parametrize("name", pages_with("console"))
def test_commands_give_the_output_shown(name, tmp_path):
    if "crosscheck" in PAGES[name].read_text() and not shutil.which("swipl"):
        pytest.skip("swipl is not installed")
    for language, file, text in blocks(name):
        if file:
            (tmp_path / file).write_text(text)
        for step in re.split(r"(?m)^\$ ", text)[1:] if language == "console" else []:
            command, shown = step.split("\n", 1)
            # A line of [...] stands for some lines left out.
            form = re.escape(shown).replace(re.escape("[...]\n"), r"(?:.*\n)+")
            printed = output_of(command, tmp_path)
            assert re.fullmatch(form, printed), f"{command} printed:\n{printed}"


@pytest.mark.parametrize("name", pages_with("pycon"))
def test_python_examples(name):
    result = doctest.testfile(str(PAGES[name]), module_relative=False)
    assert result.attempted and not result.failed


@pytest.mark.parametrize("name", sorted(PAGES))
def test_links_lead_somewhere(name):
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", PAGES[name].read_text()):
        target = PAGES[name].parent / (file or name)
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]


def test_the_readme_quotes_the_clauses_as_they_are():
    [quoted] = [text for language, _, text in blocks("README.md") if language == "python"]
    clauses = [line for line in (ROOT / "rules/life.dl").read_text().split("\n") if "<=" in line]
    assert [line for line in quoted.split("\n") if line] == clauses


def test_every_limit_and_rule_name_is_listed():
    text = PAGES["limits.md"].read_text()
    for name in filter(str.isupper, vars(limits)):
        value = getattr(limits, name)
        assert (f" {value >> 20} MB " if name.endswith("BYTES") else f" {value:,} ") in text, name
    two_states = [name for name, rule in named_notations().items() if "/C" not in rule]
    assert ", ".join(two_states) in PAGES["worlds.md"].read_text()
