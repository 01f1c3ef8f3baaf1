"""Starts real studios, and drives one in real Chromium as a user does."""

import json
import shutil
import signal
import subprocess
from contextlib import contextmanager
from math import sqrt
from pathlib import Path

from oracle import COMMAND

import life_logic as ll

# The shell is the same engine without the browser's own window, and costs a third less.
CHROMIUM = shutil.which("chromium-headless-shell") or shutil.which("chromium")
QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
QUIET += ["--disable-component-update", "--disable-sync"]
# Each new window would load the browser's own toolbar pages, a third of a test's work. This list
# replaces Playwright's, so it repeats the entries that keep Chromium off the network.
UNWANTED = "WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,SpareRendererForSitePerProcess"
UNWANTED += ",MediaRouter,DialMediaRouteProvider,GlobalMediaControls,OptimizationHints,Translate"
UNWANTED += ",HttpsUpgrades,LensOverlay,PaintHolding"
UNWANTED += ",PartitionAllocBackupRefPtr,PartitionAllocMemoryReclaimer"  # upkeep of its own heap
UNWANTED += ",PartitionAllocSchedulerLoopQuarantine,PartitionAllocWithAdvancedChecks"
UNWANTED += ",RenderDocument"  # with the next line, a reload keeps its frame and its process
QUIET += [f"--disable-features={UNWANTED}", "--disable-site-isolation-trials"]
WINDOW = {"width": 1024, "height": 700}
PATIENCE = 120  # seconds; only a fault takes so long, even on a busy machine
GLIDER = {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}
CHAOS = ll.soup(0.4, (64, 64), board="torus", rule="B34/S34")  # it never settles
# Each generation takes pyDatalog many seconds: it pairs every cell with every other.
SLOW = "next_alive(Cell) <= cell(Cell) & cell(Other) & alive(Other) & ~alive(Cell)"

# The middle of the one button with this name, or false if a click there might not reach it.
# A driver's own search works out the role and name of every element, which costs more than a click.
_SPOT_OF_A_BUTTON = """([selector, name]) => {
    if (document.body.ariaBusy !== "false") return false; // an answer may yet move the button
    const found = [...document.querySelectorAll(selector)].filter((one) =>
        (one.ariaLabel ?? one.textContent) === name && one.checkVisibility());
    if (found.length !== 1 || found[0].disabled) return false;
    found[0].scrollIntoView({ block: "nearest" });
    const { x, y, width, height } = found[0].getBoundingClientRect();
    const spot = [x + width / 2, y + height / 2];
    return found[0].contains(document.elementFromPoint(...spot)) && spot;
}"""

# It asks for no frame while the page is busy, as each would cost the browser some work.
_SETTLE = """async (seconds) => {
    const deadline = performance.now() + 1000 * seconds;
    const isBusy = () => document.body.ariaBusy !== "false";
    for (let calm = 0; calm < 2; ) {
        while (isBusy()) {
            if (performance.now() > deadline) throw new Error("The page stays busy.");
            let observer;
            await new Promise((resolve) => {
                observer = new MutationObserver(resolve);
                observer.observe(document.body, { attributeFilter: ["aria-busy"] });
                setTimeout(resolve, 1000);
            });
            observer.disconnect();
        }
        await new Promise(requestAnimationFrame);
        calm = isBusy() ? 0 : calm + 1;
    }
}"""

_BEARINGS = """async () => {
    const { view, simulation } = (await import("./state.js")).state;
    const box = document.getElementById("board").getBoundingClientRect().toJSON();
    return [view, simulation.grid, box];
}"""


@contextmanager
def serving(*arguments, port=0, life_logic=COMMAND, **options):
    """A studio's address. It must end quietly at Ctrl-C."""
    command = [*life_logic, "studio", *arguments, "--no-browser", "--port", str(port)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes, **options) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.send_signal(signal.SIGINT)
            said = server.communicate(timeout=PATIENCE)[1]
    assert (server.returncode, len(said.splitlines())) == (130, 1), said


def launch_options():
    return {"executable_path": CHROMIUM, "args": QUIET}


def chromium(playwright):
    return playwright.chromium.launch(**launch_options())


class Studio:
    _in_front = None

    def __init__(self, context, address, page=None):
        self.page, self.errors = page or context.new_page(), []
        self.page.on("console", lambda message: self.errors.append(message.text))
        self.page.on("pageerror", lambda error: self.errors.append(error.stack))
        self.page.set_default_timeout(1000 * PATIENCE)
        self.address = address
        self.page.goto(address)
        self.settle()

    def another_tab(self):
        return Studio(self.page.context, self.address)

    def as_a_new_tab(self):
        """The same as closing the tab and opening another, and quicker."""
        self.page.goto(f"{self.address}icon.svg")
        self.page.evaluate("() => sessionStorage.clear()")
        self.page.goto(self.address)
        self.settle()

    def settle(self):
        """Wait until every answer has come, and has been drawn. A run must have been stopped."""
        self._bring_to_front()
        self.page.evaluate(_SETTLE, PATIENCE)

    def _bring_to_front(self):
        """A tab at the back draws once a second."""
        if Studio._in_front is not self:
            self.page.bring_to_front()
            Studio._in_front = self

    def reload(self):
        self.page.reload()
        self.settle()

    def press(self, *names):
        self._bring_to_front()
        for name in names:
            self._click("button:not([role])", "button", name)
            self.settle()

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.settle()

    def double_click(self, name):
        self._control("button", name).dblclick(delay=80)
        self.settle()

    def type(self, text):
        self.page.keyboard.type(text)
        self.settle()

    def kept(self, what="worlds"):
        """The names in one of Kept's lists."""
        self.panel("Kept")
        names = "(list) => [...document.querySelectorAll(`${list} b`)].map((b) => b.textContent)"
        return self.page.evaluate(names, f"#kept-{what}")

    def panel(self, name):
        self._click("[role=tab]", "tab", name)
        if name == "Kept":  # the one panel that is filled when it opens
            self.settle()

    def _click(self, selector, role, name):
        """Nothing on the page moves by itself, so there is no waiting for it to come to rest."""
        if spot := self.page.evaluate(_SPOT_OF_A_BUTTON, [selector, name]):
            self.page.mouse.click(*spot)
        else:
            self._control(role, name).click()  # which waits, or says what is in the way

    def _control(self, role, name):
        return self.page.get_by_role(role, name=name, exact=True)

    def enter(self, field, text):
        self.page.fill(field, str(text))
        self.page.keyboard.press("Enter")
        self.page.evaluate("(field) => document.querySelector(field).blur()", field)
        self.settle()

    def fill(self, field, text):
        self.page.fill(field, text)
        self.settle()

    def choose_file(self, field, file):
        """Wait until the page has read the file, and done what it does with it."""
        self.page.set_input_files(field, file)
        self.settle()

    def resize(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})
        self.page.evaluate(
            """async ([width, height]) => {
                while (innerWidth !== width || innerHeight !== height)
                    await new Promise(requestAnimationFrame);
            }""",
            [width, height],
        )
        self.settle()

    def wheel(self, pixels):
        """Zoom at the pointer. The driver returns before the page has heard of the wheel."""
        self.page.evaluate(
            """() => {
                const once = { once: true };
                window.wheeled = new Promise((heard) => addEventListener("wheel", heard, once));
            }"""
        )
        self.page.mouse.wheel(0, pixels)
        self.page.evaluate("async () => void (await window.wheeled)")
        self.settle()

    def text(self, selector):
        return self.page.inner_text(selector)

    @property
    def message(self):
        return self.text("#message-text") if self.page.is_visible("#message") else ""

    def number(self, selector):
        return int(self.text(selector).replace(",", ""))

    @property
    def generation(self):
        return self.number("#generation")

    def run_until(self, generation):
        """Wait for a run that is under way to get this far."""
        self.page.evaluate(
            """async ([least, seconds]) => {
                const deadline = performance.now() + 1000 * seconds;
                const shown = () => document.getElementById("generation").textContent;
                while (shown().replaceAll(",", "") < least) {
                    if (performance.now() > deadline) throw new Error(`It stays at ${shown()}.`);
                    await new Promise(requestAnimationFrame);
                }
            }""",
            [generation, PATIENCE],
        )

    def state(self, name):
        return self.page.evaluate("async (name) => (await import('./state.js')).state[name]", name)

    def spot(self, cell, across=0.0, down=0.0):
        """Where a cell's centre is on the page, by our own geometry, or a point beside it."""
        view, grid, box = self.page.evaluate(_BEARINGS)
        x, y = cell
        if grid == "hex":
            x, y = x - y / 2, y * sqrt(3) / 2
        return (
            box["x"] + box["width"] / 2 + (x + across - view["x"]) * view["size"],
            box["y"] + box["height"] / 2 + (y + down - view["y"]) * view["size"],
        )

    def click(self, *cells):
        for cell in cells:
            self.page.mouse.click(*self.spot(cell))
        self.settle()

    def drag(self, *cells, button="left"):
        self.stroke(*cells, button=button)
        self.settle()

    def stroke(self, first, *rest, button="left"):
        """A drag that waits for nothing, as one during a run must."""
        spots = [self.spot(cell) for cell in rest]
        self.page.mouse.move(*self.spot(first))
        self.page.mouse.down(button=button)
        for spot in spots:
            self.page.mouse.move(*spot)
        self.page.mouse.up(button=button)

    def colour(self, cell, across=0.0, down=0.0):
        """The name of the colour of the canvas's pixel there."""
        return self.page.evaluate(
            """([x, y]) => {
                const board = document.getElementById("board"), box = board.getBoundingClientRect();
                const copy = new OffscreenCanvas(1, 1).getContext("2d");
                copy.drawImage(board, -Math.floor(x - box.x), -Math.floor(y - box.y));
                const parts = [...copy.getImageData(0, 0, 1, 1).data].slice(0, 3);
                const hex = "#" + parts.map((part) => part.toString(16).padStart(2, 0)).join("");
                const names = ["alive", "died", "earlier", "never", "outside", "line", "mark",
                    "answer", "second", "last"];
                const style = getComputedStyle(board);
                return names.find((name) => style.getPropertyValue("--" + name) === hex) ?? hex;
            }""",
            self.spot(cell, across, down),
        )

    def cells(self):
        """The live cells that the page has been sent."""
        found = self.page.evaluate(
            """async () => {
                const { left, top, columns, shades } = (await import("./state.js")).state.frame;
                return [...shades.keys()].filter((at) => shades[at] === 3)
                    .map((at) => [left + (at % columns), top + Math.floor(at / columns)]);
            }"""
        )
        return set(map(tuple, found))

    def paste(self, text, kind="paste", file_name=None):
        self.page.evaluate(
            """([text, kind, name]) => {
                const data = new DataTransfer();
                if (name) data.items.add(new File([text], name));
                else data.setData("text/plain", text);
                document.getElementById("board").dispatchEvent(kind === "paste"
                    ? new ClipboardEvent(kind, { clipboardData: data, bubbles: true })
                    : new DragEvent(kind, { dataTransfer: data, bubbles: true }));
            }""",
            [text, kind, file_name],
        )
        self.settle()

    def load(self, cells, rule="B3/S23", **board):
        board = {"board": board} if board else {}
        self.paste(json.dumps({"cells": sorted(cells), "rule": rule, **board}))

    def export(self, which, form):
        self.panel("File")
        self.page.select_option("#which", which)
        self.page.select_option("#format", form)
        with self.page.expect_download() as download:
            self.press("Export")
        return Path(download.value.path()).read_bytes()

    def set_board(self, kind, columns, rows):
        self.panel("Board")
        self.page.select_option("#kind", kind)
        self.page.fill("#columns", str(columns))
        self.page.fill("#rows", str(rows))
        self.press("Set board")

    def open(self, name):
        self.panel("Patterns")
        self.press(f"Open {name}")

    def set_out_on_an_endless_jump(self):
        self.load(CHAOS.cells, "B34/S34", kind="torus", columns=64, rows=64)
        self.page.fill("#target", "10^12")
        self.page.press("#target", "Enter")
        self.page.wait_for_selector("#cancel")
        self.run_until(1)

    def apply(self, text):
        self.panel("Clauses")
        self.page.fill("#clauses", text)
        self.press("Apply")
