"""The reading list in CONTRIBUTING.md is the path that a run takes."""

import re
import sys

from oracle import ROOT


def test_run_glider_takes_the_listed_path_to_pydatalog(cli):
    core = (ROOT / "CONTRIBUTING.md").read_text().split("## The core")[1].split("\n## ")[0]
    listed = re.findall(r"(?m)^\d+\. `(life_logic/\S+\.py)`", core)
    called, paths = set(), set()

    def file_of(frame):
        return frame.f_code.co_filename.partition(f"{ROOT}/")[2]

    def trace(frame, event, argument):
        called.add(file_of(frame))
        if frame.f_code.co_qualname == "Database.ask":
            stack = []
            while file_of(frame) != "life_logic/engines/driver.py":
                if file_of(frame) == "life_logic/engines/edge.py":
                    return  # the step without the wall, which only decides on a notice
                stack.insert(0, file_of(frame))
                frame = frame.f_back
            paths.add(("life_logic/engines/driver.py", *dict.fromkeys(stack)))

    sys.settrace(trace)
    try:
        cli("run", "glider", "--engine", "datalog")
    finally:
        sys.settrace(None)
    [path] = paths
    assert [file for file in listed if file in path] == list(path)
    assert called >= set(listed)
