"""Records a release, for test_released.py to hold every later one to.

Run it with the Python of an install of that release that also has playwright:

    python tests/release/record.py tests/release/VERSION

The folder must hold program.dl, session.py and commands.txt. A recording is never made again.
"""

import json
import shlex
import shutil
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from playwright.sync_api import sync_playwright

import life_logic as ll

sys.path.insert(0, str(Path(__file__).parents[1]))
from studio.driving import Studio, chromium, serving

WORLD = """\
+name("Žába")
+author("The life-logic project")
+comment("A glider, with a memory.")
+board("torus", 12, 9)
+rule("B36/S23")
+generation(7)
+alive([3, 2])
+alive([4, 3])
+alive([2, 4])
+alive([3, 4])
+alive([4, 4])
+was_alive([2, 2])
"""


def record_files(folder):
    world = ll.loads(WORLD)
    for suffix in "dl", "json", "rle", "rle.gz", "cells", "lif":
        ll.save(world, folder / f"world.{suffix}")
    ll.save(world, folder / "editor.txt.gz", to="editor")
    field = ll.load("hex_ring", size=(6, 5), board="honeycomb", rule="B2o/S2m34H")
    ll.save(replace(field, generation=3), folder / "honeycomb.dl")


def record_storage(folder):
    """A drawing, applied clauses, an edit in mid-run, and a draft that was never applied."""
    with serving() as address, sync_playwright() as playwright:
        studio = Studio(chromium(playwright).new_context(), address)
        studio.click((1, 0), (2, 1), (0, 2), (1, 2), (2, 2))
        studio.apply((folder / "program.dl").read_text())
        studio.press("Step forward")
        studio.click((7, 6), (7, 7), (8, 6), (8, 7))
        studio.press("Step forward")
        studio.page.fill("#clauses", "# half a thought")
        stored = studio.page.evaluate("({ ...localStorage })")
        (folder / "studio.json").write_text(json.dumps(stored, indent=1) + "\n")


def record_uses(folder):
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(folder, scratch, dirs_exist_ok=True)
        options = {"cwd": scratch, "capture_output": True, "text": True}
        printed = subprocess.run([sys.executable, "session.py"], check=True, **options).stdout
        (folder / "session.out").write_text(printed)
        results = {}
        for line in (folder / "commands.txt").read_text().splitlines():
            if words := shlex.split(line, comments=True):
                done = subprocess.run([sys.executable, "-m", "life_logic", *words], **options)
                results[line] = {"status": done.returncode, "lines": done.stdout.splitlines()}
        (folder / "commands.json").write_text(json.dumps(results, indent=1) + "\n")


if __name__ == "__main__":
    for record in record_files, record_storage, record_uses:
        record(Path(sys.argv[1]).resolve())
