"""The studio in real Chromium: its pace, how soon Stop works, and the server's memory (Linux)."""

import json
import re
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright
from websockets.sync.client import ClientConnection, connect

from bench.measure import LIFE_LOGIC, Report

QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
QUIET += ["--disable-component-update", "--disable-sync"]

# Counts the screen refreshes that show a new generation, then presses Stop and waits for calm.
_RUN = """async (seconds) => {
    const $ = (id) => document.getElementById(id);
    const refresh = () => new Promise(requestAnimationFrame);
    const started = performance.now();
    let [shown, frames] = [$("generation").textContent, 0];
    $("play").click();
    while (performance.now() - started < seconds * 1000) {
        await refresh();
        frames += shown !== $("generation").textContent;
        shown = $("generation").textContent;
    }
    const stopped = performance.now();
    let lastChange = stopped;
    $("play").click();
    await refresh();
    for (lastChange = performance.now(); performance.now() - stopped < 1000; await refresh()) {
        if (shown !== $("generation").textContent) lastChange = performance.now();
        shown = $("generation").textContent;
    }
    return [frames / seconds, lastChange - stopped];
}"""


@contextmanager
def studio(*options: str) -> Iterator[tuple[str, int]]:
    """A running studio's address and process id."""
    command = [LIFE_LOGIC, "studio", *options, "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().decode().strip(), server.pid
        finally:
            server.terminate()


def play(report: Report, browser: Browser, what: str, *options: str, every: int = 1) -> None:
    with studio(*options) as (address, _), browser.new_context() as context:
        page = context.new_page()
        page.set_viewport_size({"width": 1440, "height": 900})
        page.goto(address)
        page.wait_for_selector("body[aria-busy=false]")
        page.evaluate("document.getElementById('mind-edge').click()")
        page.fill("#speed", page.get_attribute("#speed", "max") or "")
        page.fill("#every", str(every))
        runs = []
        for _ in range(5):
            page.get_by_role("button", name="Fill").click()
            page.wait_for_selector("body[aria-busy=false]")
            runs.append(page.evaluate(_RUN, 2))
    rates, delays = map(sorted, zip(*runs, strict=True))
    if every == 1:
        report.at_least(f"Frames a second, {what}", rates[2], 30)
    report.at_most(f"Milliseconds for Stop at worst, {what}", delays[-1], 100)


def ask(tab: ClientConnection, command: str, **fields: object) -> None:
    tab.send(json.dumps({"do": command, **fields}))
    assert "error" not in json.loads(tab.recv())


def megabytes(process: int) -> float:
    return int(re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[0]) / 1024


def memory(report: Report) -> None:
    with studio() as (address, server):
        socket = address.replace("http", "ws") + "socket"
        with connect(socket, proxy=None) as tab:
            # Under this rule a soup never settles, so the search for a cycle goes on too.
            ask(tab, "board", kind="torus", columns=128, rows=128, grid="square")
            ask(tab, "rule", text="B34/S34")
            ask(tab, "soup", percent=35, seed=1)
            ask(tab, "look", left=1, top=1, width=128, height=128, scale=1)
            marks = []
            for _ in range(10):
                for _ in range(1_000):
                    ask(tab, "step", count=10)
                marks.append(megabytes(server))
        detail = f"{marks[-1]:.0f} MB"
        report.at_most(
            "Memory after 100,000 generations against 10,000", marks[-1] / marks[0], 1.05, detail
        )
        before = megabytes(server)
        with connect(socket, proxy=None) as tab:
            ask(tab, "board", kind="torus", columns=16384, rows=16384, grid="square")
            ask(tab, "soup", percent=35, seed=1)
            ask(tab, "step", count=2)
            taken = megabytes(server) - before
        time.sleep(1)
        held = (megabytes(server) - before) / taken
        report.at_most(
            "Share of a closed tab's memory still held", held, 0.25, f"of {taken:.0f} MB"
        )


def main() -> None:
    report = Report()
    field = "--board", "honeycomb", "--size", "62x40", "--rule", "B2/S34H"
    with sync_playwright() as playwright:
        chromium = shutil.which("chromium") or shutil.which("chromium-headless-shell")
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        play(report, browser, "62x40 hex field", *field)
        play(report, browser, "512x512 soup", "--size", "512x512")
        play(report, browser, "512x512 soup, every 100,000th", "--size", "512x512", every=100_000)
    memory(report)
    report.finish()


if __name__ == "__main__":
    main()
