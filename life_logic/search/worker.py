"""The script that runs clingo. It imports nothing of ours, so that it starts at once.

It reads one line of JSON, with a program and options, and writes a line for each event:
`model ATOMS`, `optimum` when the last model is proved best, and `exhausted` when none is left.
"""

import json
import os
import signal
import sys
import threading

import clingo


def main() -> None:
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, signal.SIG_IGN)  # they are the parent's to handle
    job = json.loads(sys.stdin.readline())
    threading.Thread(target=_end_with_the_parent, daemon=True).start()
    control = clingo.Control(["--models=0", *job["options"]])
    control.add(job["program"])
    control.ground()
    cost = _tell_models(control)
    if cost:
        _tell("optimum")
        control.configuration.solve.opt_mode = f"enum,{cost[0]}"  # type: ignore[union-attr]
        _tell_models(control)
    _tell("exhausted")


def _tell_models(control: clingo.Control) -> list[int]:
    """Print every model, or each better one when optimising. Returns the last one's cost."""
    cost = []
    with control.solve(yield_=True) as models:
        for model in models:
            _tell(f"model {model}")
            cost = model.cost
        if not models.get().exhausted:
            sys.exit("clingo stopped without a verdict")
    return cost


def _tell(line: str) -> None:
    sys.stdout.write(f"{line}\n")
    sys.stdout.flush()


def _end_with_the_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


if __name__ == "__main__":
    main()
