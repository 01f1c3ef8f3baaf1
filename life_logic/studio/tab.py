"""The conversation with one tab.

Work goes in lanes: one for all the commands, which change the scene, and one for each kind of
reading. The page sends one job at a time to a lane, and each gets one answer, so the server never
runs ahead. While jobs work in the tab's own threads, the page can still `look` and `cancel`.
"""

import asyncio
import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any

from starlette.websockets import WebSocket, WebSocketDisconnect

from life_logic import address_space
from life_logic.api.setup import Setup, empty_world
from life_logic.cache import without_disk
from life_logic.errors import LifeLogicError
from life_logic.progress import listening
from life_logic.studio import keeping, reports
from life_logic.studio.commands import COMMANDS
from life_logic.studio.readings import READINGS
from life_logic.studio.request import Request
from life_logic.studio.scene import Scene, first_scene
from life_logic.studio.session import Session
from life_logic.studio.simulation import Simulation
from life_logic.wording import speaking_for
from life_logic.world import Rule

Answer = dict[str, Any]

_COMMAND_LANE, _LOOK_LANE = "command", "look"


class _CancelledError(Exception):
    """Raised inside a running job when the page cancels it."""


class Tab:
    def __init__(self, socket: WebSocket, opening: Callable[[], Scene] | None) -> None:
        """`opening` builds the scene that the command line asked for. None if it asked for none."""
        self._socket = socket
        self._commands = COMMANDS | {"opening": partial(_open, opening)}
        # One thread a lane. In a shared pool, jobs would leave memory behind in every thread.
        lanes = (_COMMAND_LANE, _LOOK_LANE, *READINGS)
        self._threads = {lane: ThreadPoolExecutor(1, f"studio {lane}") for lane in lanes}
        self._sending = asyncio.Lock()
        self._view = reports.View()
        self._simulation_sent: tuple[Simulation, Rule] | None = None
        self._thumbnail_sent_for: str | None = None
        self._tasks: set[asyncio.Task[None]] = set()
        self._at_work: dict[str, threading.Event] = {}
        """For each lane that is busy, the event that cancels its job."""

    async def serve(self) -> None:
        try:
            self._session = Session(
                await self._in_thread(
                    _COMMAND_LANE, lambda: first_scene(empty_world(Setup()), None)
                )
            )
            while (message := await self._socket.receive())["type"] == "websocket.receive":
                try:
                    await self._dispatch(Request.parsed(message.get("text")))
                except LifeLogicError as error:
                    await self._send({"to": "fault", "error": reports.refusal(error)})
        finally:
            for cancel in self._at_work.values():
                cancel.set()
            for task in self._tasks:
                task.cancel()
            for thread in self._threads.values():
                thread.shutdown(wait=False)

    async def _dispatch(self, request: Request) -> None:
        name = request.choice("do", ("look", "cancel", *self._commands, *READINGS))
        lane = name if name in READINGS else _COMMAND_LANE
        if name == "cancel":
            if cancel := self._at_work.get(request.text("lane")):
                cancel.set()
        elif name == "look":
            self._view = reports.view_in(request)
            await self._send({"to": "look"})
        elif lane in self._at_work:
            raise LifeLogicError("A command is still at work. Wait for its answer, or cancel it.")
        else:
            self._at_work[lane] = threading.Event()
            task = asyncio.create_task(self._run_job(lane, name, request))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    async def _run_job(self, lane: str, name: str, request: Request) -> None:
        cancel, scene = self._at_work[lane], self._session.scene
        if name in READINGS:
            reading = partial(READINGS[name], scene, request)
            answer = await self._in_thread(lane, lambda: _outcome(reading, cancel))
        else:
            answer = await self._in_thread(lane, lambda: self._answer(name, request, cancel))
        del self._at_work[lane]
        await self._send({"to": lane, **answer})

    def _answer(self, name: str, request: Request, cancel: threading.Event) -> Answer:
        session, changes = self._session, self._session.changes
        answer = _outcome(lambda: self._commands[name](session, request), cancel)
        answer["hasChanged"] = session.changes > changes
        if request.has("keep"):
            answer |= _outcome(self._to_keep, threading.Event()).get("result", {"kept": None})
        return answer

    def _to_keep(self) -> Answer:
        """The scene for the browser's storage. The thumbnail is sent only once for each version."""
        scene = self._session.scene
        found: Answer = {"kept": keeping.kept(scene), "redundant": self._session.redundant}
        if found["kept"] and scene.work.edition != self._thumbnail_sent_for:
            found["thumbnail"] = reports.thumbnail(scene.drawn)
            self._thumbnail_sent_for = scene.work.edition
        return found

    async def _send(self, answer: Answer) -> None:
        """Sends an answer with the current state. The lock keeps the states in order."""
        async with self._sending:
            state = await self._in_thread(_LOOK_LANE, self._state)
            with suppress(WebSocketDisconnect, RuntimeError):  # the tab has just been closed
                await self._socket.send_json(answer | state)

    def _state(self) -> Answer:
        scene = self._session.scene
        state = {
            "status": reports.status(self._session, scene),
            "frame": reports.frame(scene.recent[-1], self._view),
        }
        # Compare the rule too: under non-local clauses, its number of states can grow in a run.
        if (scene.simulation, scene.now.rule) != self._simulation_sent:
            state["simulation"] = reports.simulation(scene)
            self._simulation_sent = scene.simulation, scene.now.rule
        return state

    def _in_thread(self, lane: str, work: Callable[[], Any]) -> "asyncio.Future[Any]":
        def for_the_page() -> Any:
            with without_disk(), speaking_for("studio"):
                return work()

        return asyncio.get_running_loop().run_in_executor(self._threads[lane], for_the_page)


def _open(opening: Callable[[], Scene] | None, session: Session, request: Request) -> Answer | None:
    if opening:
        session.change(opening())
    return {"hasOpened": opening is not None}


def _outcome(work: Callable[[], Answer | None], cancel: threading.Event) -> Answer:
    """Runs `work`, and returns its result and notices, its error, or that it was cancelled."""

    def beat() -> None:
        if cancel.is_set():
            raise _CancelledError

    notices: list[str] = []
    try:
        with listening(on_heartbeat=beat, on_notice=notices.append):
            result = work() or {}
        return {"result": result | {"notices": notices}}
    except _CancelledError:
        return {"cancelled": True}
    except LifeLogicError as error:
        return {"error": reports.refusal(error)}
    except MemoryError:
        cause = f"This machine ran out of memory. {address_space.mend()}"
        return {"error": reports.refusal(LifeLogicError(cause))}
    except Exception as error:  # the tab and its drawing must outlive any fault of ours
        logging.getLogger(__name__).exception("A command failed")
        return {"error": reports.refusal(LifeLogicError(f"life-logic failed: {error!r}"))}
