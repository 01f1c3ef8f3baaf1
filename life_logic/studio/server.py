"""The web server: a fixed set of files, and a socket for each tab. It listens on loopback only."""

import errno
import json
import os
import re
import socket
import sys
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.requests import Request as HttpRequest
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocket

from life_logic import limits
from life_logic.api.setup import Setup, empty_world
from life_logic.cache import without_disk
from life_logic.errors import LifeLogicError
from life_logic.language.program import Program
from life_logic.studio.catalogue import catalogue
from life_logic.studio.opening import ready_to_show
from life_logic.studio.scene import Scene, Work, first_scene
from life_logic.studio.tab import Tab
from life_logic.world import World

HOST = "127.0.0.1"

_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".ico": "image/svg+xml",
}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def application(
    world: World | None = None, program: Program | None = None, board_is_chosen: bool = False
) -> ASGIApp:
    """The studio's ASGI app. A new tab opens `world`, or else what the browser has stored."""

    def opening() -> Scene:
        start = ready_to_show(world or empty_world(Setup()))
        work = Work(start.about.name or Work.title, board_is_chosen)
        return first_scene(start, program, work)

    with without_disk():
        opening()  # what cannot run is refused now, on the command line
    files = {path.name: path.read_bytes() for path in (Path(__file__).parent / "page").iterdir()}
    files["favicon.ico"] = files["icon.svg"]  # a browser asks for it beside any file but the page
    settings = {"hasOpening": world is not None, "uploadBytes": limits.UPLOAD_BYTES}
    files["catalogue.json"] = json.dumps(catalogue() | settings).encode()

    async def file(request: HttpRequest) -> Response:
        name = request.path_params["name"] or "index.html"
        if name not in files:
            return PlainTextResponse("There is no such page.", 404)
        return Response(files[name], headers=_HEADERS, media_type=_TYPES.get(Path(name).suffix))

    async def tab(connection: WebSocket) -> None:
        await connection.accept()
        await Tab(connection, opening if world else None).serve()

    return _only_our_page(
        Starlette(routes=[WebSocketRoute("/socket", tab), Route("/{name:path}", file)])
    )


def _only_our_page(app: ASGIApp) -> ASGIApp:
    """Rejects requests whose Host or Origin is foreign, since any site can call a local port."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        is_local = re.fullmatch(r"(127\.0\.0\.1|localhost)(:[0-9]+)?", host)
        if is_local and headers.get("origin") in (None, f"http://{host}"):
            await app(scope, receive, send)
        elif scope["type"] == "websocket":
            await WebSocket(scope, receive, send).close()
        else:
            refusal = f"The studio answers only its own page, at {HOST} or localhost."
            await PlainTextResponse(refusal, 403)(scope, receive, send)

    return guarded


def listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        cause = (
            "it is in use, perhaps by another studio"
            if error.errno == errno.EADDRINUSE
            else os.strerror(error.errno or 0).lower()
        )
        raise LifeLogicError(
            f"Cannot listen on port {port}: {cause}. Pick another with --port."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(app: ASGIApp, listener: socket.socket) -> None:
    """Serve until Ctrl-C."""
    sys.setswitchinterval(0.0005)  # so that a tab busy in pyDatalog hardly delays the others
    config = uvicorn.Config(
        app,
        ws="websockets-sansio",
        ws_max_size=limits.MESSAGE_BYTES,
        ws_per_message_deflate=False,
        lifespan="off",
        log_level="warning",
        timeout_graceful_shutdown=1,
    )
    uvicorn.Server(config).run([listener])
