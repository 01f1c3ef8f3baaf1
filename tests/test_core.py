"""The reading list in CONTRIBUTING.md is the path that a run takes."""

import re
import sys

from oracle import ROOT


def test_run_glider_takes_the_listed_path_to_pydatalog(cli):
    core = (ROOT / "CONTRIBUTING.md").read_text().split("## The core")[1].split("\n## ")[0]
    listed = re.findall(r"(?m)^\d+\. `(life_logic/\S+\.py)`", core)
    # The options only wrap the command.
    ours = {str(path.relative_to(ROOT)) for path in ROOT.glob("life_logic/**/*.py")}
    ours.remove("life_logic/cli/options.py")
    called, paths = set(), set()

    def file_of(frame):
        return frame.f_code.co_filename.partition(f"{ROOT}/")[2]

    def trace(frame, event, argument):
        called.add(file_of(frame))
        if frame.f_code.co_qualname == "Database.ask":
            stack = []
            while file_of(frame) != "life_logic/cli/__init__.py":
                stack.insert(0, file_of(frame))
                frame = frame.f_back
            # The step without the wall only decides on a notice.
            if "life_logic/engines/edge.py" not in stack:
                paths.add(tuple(dict.fromkeys(file for file in stack if file in ours)))

    sys.settrace(trace)
    try:
        cli("run", "glider")
    finally:
        sys.settrace(None)
    [path] = paths
    assert [file for file in listed if file in path] == list(path)
    assert called >= set(listed)
