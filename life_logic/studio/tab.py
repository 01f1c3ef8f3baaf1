"""The conversation with one tab.

The page sends one command at a time, and each gets one answer, so the server never runs ahead.
While a command works in the tab's own thread, the page can still `look` and `cancel`.
"""

import asyncio
import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from starlette.websockets import WebSocket, WebSocketDisconnect

from life_logic.api.setup import Setup, empty_world
from life_logic.cache import without_disk
from life_logic.errors import LifeLogicError
from life_logic.progress import listening
from life_logic.studio import reports, transfer
from life_logic.studio.commands import COMMANDS, Command
from life_logic.studio.law import Law
from life_logic.studio.request import Request
from life_logic.studio.scene import Scene, first_scene
from life_logic.studio.session import Session
from life_logic.wording import speaking_for

Answer = dict[str, Any]


class CancelledError(Exception):
    """The page no longer wants the command that is at work."""


class Tab:
    def __init__(self, socket: WebSocket, opening: Callable[[], Scene]) -> None:
        """`opening` makes the scene that the command line asked for."""
        self._socket = socket
        self._commands = COMMANDS | {"opening": lambda session, _: session.change(opening())}
        self._threads = ThreadPoolExecutor(2, "studio")  # one for a command, one for looks
        self._cancel, self._turn = threading.Event(), asyncio.Lock()
        self._view = reports.View()
        self._law_told: Law | None = None
        self._work: asyncio.Task[None] | None = None
        self._busy = False

    async def converse(self) -> None:
        try:
            self._session = Session(
                await self._in_thread(lambda: first_scene(empty_world(Setup()), None))
            )
            while (message := await self._socket.receive())["type"] == "websocket.receive":
                try:
                    await self._hear(Request.parsed(message.get("text")))
                except LifeLogicError as error:
                    await self._tell({"to": "fault", "error": reports.refusal(error)})
        finally:
            self._cancel.set()
            if self._work:
                self._work.cancel()
            self._threads.shutdown(wait=False)

    async def _hear(self, request: Request) -> None:
        name = request.choice("do", ("look", "cancel", *self._commands))
        if name == "cancel":
            self._cancel.set()
        elif name == "look":
            self._view = reports.view_in(request)
            await self._tell({"to": "look"})
        elif self._busy:
            raise LifeLogicError("A command is still at work. Wait for its answer, or cancel it.")
        else:
            self._cancel.clear()
            self._busy = True
            self._work = asyncio.create_task(self._obey(self._commands[name], request))

    async def _obey(self, command: Command, request: Request) -> None:
        answer = await self._in_thread(lambda: self._answer(command, request))
        self._busy = False
        await self._tell({"to": "command", **answer})

    def _answer(self, command: Command, request: Request) -> Answer:
        answer: Answer
        notices: list[str] = []
        try:
            with listening(on_heartbeat=self._beat, on_notice=notices.append):
                result = command(self._session, request) or {}
            answer = {"result": result | {"notices": notices}}
        except CancelledError:
            answer = {"cancelled": True}
        except LifeLogicError as error:
            answer = {"error": reports.refusal(error)}
        except Exception as error:  # the tab and its drawing must outlive any fault of ours
            logging.getLogger(__name__).exception("A command failed")
            answer = {"error": reports.refusal(LifeLogicError(f"life-logic failed: {error!r}"))}
        if request.has("keep"):
            answer["kept"] = transfer.kept(self._session.scene)
        return answer

    def _beat(self) -> None:
        if self._cancel.is_set():
            raise CancelledError

    async def _tell(self, answer: Answer) -> None:
        """Send an answer with the present state. Taking turns keeps the states in order."""
        async with self._turn:
            state = await self._in_thread(self._state)
            with suppress(WebSocketDisconnect, RuntimeError):  # the tab has just been closed
                await self._socket.send_json(answer | state)

    def _state(self) -> Answer:
        scene = self._session.scene
        state = {
            "status": reports.status(self._session, scene),
            "frame": reports.frame(scene.recent[-1], self._view),
        }
        if scene.law is not self._law_told:
            state["law"], self._law_told = reports.law(scene), scene.law
        return state

    def _in_thread(self, work: Callable[[], Any]) -> "asyncio.Future[Any]":
        def for_the_page() -> Any:
            with without_disk(), speaking_for("studio"):
                return work()

        return asyncio.get_running_loop().run_in_executor(self._threads, for_the_page)
