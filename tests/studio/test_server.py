"""The server's guards, and its side of the conversation."""

import gc
import json
import os
import socket
import sys
import weakref
from contextlib import ExitStack
from functools import cache
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from driving import PATIENCE, SLOW, serving
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import COMMAND, limited_to, step
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

import life_logic as ll
from life_logic import limits
from life_logic.studio.commands import COMMANDS
from life_logic.studio.readings import READINGS
from life_logic.studio.request import Request
from life_logic.studio.scene import first_scene
from life_logic.studio.selecting import all_selected
from life_logic.studio.session import Session


def status_of(address, path="/", **headers):
    connection = HTTPConnection(urlsplit(address).netloc)
    connection.request("GET", path, headers=headers)
    return connection.getresponse().status


def tab(address, **options):
    socket_address = f"ws://{urlsplit(address).netloc}/socket"
    return connect(socket_address, proxy=None, open_timeout=PATIENCE, **options)


def ask(connection, name, /, **fields):
    connection.send(json.dumps({"do": name, **fields}))
    return json.loads(connection.recv(PATIENCE))


def test_a_foreign_host_or_origin_is_refused(address):
    port = urlsplit(address).port
    assert status_of(address) == status_of(address, Host=f"localhost:{port}") == 200
    for host in "example.test", f"localhost.example.test:{port}":
        assert status_of(address, Host=host) == 403
    for origin in "http://example.test", "null", f"http://127.0.0.1:{port + 1}":
        assert status_of(address, Origin=origin) == 403
        with pytest.raises(InvalidStatus, match="403"):
            tab(address, origin=origin)


def test_no_request_reads_or_writes_a_file(tmp_path):
    (tmp_path / "mine.rle").write_text("o!")
    environment = os.environ | {"LIFE_LOGIC_CACHE": str(tmp_path)}
    with serving(cwd=tmp_path, env=environment) as address, tab(address) as connection:
        assert {
            status_of(address, p) for p in ("/mine.rle", "/../server.py", "/%2e%2e/tab.py")
        } == {404}
        assert "error" in ask(connection, "open", name="mine.rle")
        assert "error" in ask(connection, "program", text="mine.rle")
        (tmp_path / "mine.dl").write_text(SLOW)
        assert "error" in ask(connection, "compare", text=SLOW, other="mine.dl")
        (tmp_path / "mine.dl").write_text("+secret(1)")
        asked = ask(connection, "query", question="secret(N)", helpers="mine.dl")
        assert "refusal" in asked["result"]
        assert ask(connection, "rule", text="B36/S23")["simulation"]["engine"] == "compiled"
        assert "data" in ask(connection, "export", which="now", format="rle")["result"]
    assert {path.name for path in tmp_path.iterdir()} == {"mine.rle", "mine.dl"}


def test_a_message_over_the_limit_ends_only_its_own_tab(address):
    with tab(address) as greedy, tab(address) as other:
        with pytest.raises(ConnectionClosed):
            ask(greedy, "import", name="big", data="A" * limits.MESSAGE_BYTES)
        assert ask(other, "open", name="glider")["status"]["population"] == 5


def test_nonsense_gets_an_error_and_the_tab_goes_on(address):
    view = {"left": 0, "top": 0, "width": 10**6, "height": 10**6, "scale": 1}
    with tab(address) as connection:
        for message in "", "[]", b"\x00", '{"do": "nothing"}', json.dumps({"do": "look", **view}):
            connection.send(message)
            assert json.loads(connection.recv(PATIENCE))["error"]["message"]
        assert ask(connection, "open", name="glider")["status"]["population"] == 5


def test_only_what_is_in_view_is_sent_and_only_when_asked(address):
    with tab(address) as connection:
        ask(connection, "board", kind="torus", columns=900, rows=900, grid="square")
        ask(connection, "soup", percent=35, seed=1)
        ask(connection, "look", left=100, top=200, width=16, height=3, scale=1)
        answer = ask(connection, "step", count=1)
        assert (answer["frame"]["columns"], answer["frame"]["rows"]) == (16, 3)
        assert len(json.dumps(answer)) < 1000
        with pytest.raises(TimeoutError):
            connection.recv(0.3)
        assert ask(connection, "keep")["status"]["generation"] == 1


def test_a_busy_port_and_a_world_that_cannot_run_get_clear_messages(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port}: it is in use" in cli("studio", "--port", port, status=2).stderr
    assert "birth on 0" in cli("studio", "--port", 0, "--rule", "B0/S", status=2).stderr


values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-2, 9)
    | st.sampled_from(["", "hex", "now", "2/2", "torus"]),
    lambda inner: st.lists(inner, max_size=3),
)
FIELDS = "count generation cells state name data text kind columns rows grid side shapes cell which"
FIELDS += " step symmetry box all kept question helpers other"


@cache
def selected_glider():
    return all_selected(first_scene(ll.load("glider"), None))


@pytest.mark.filterwarnings("ignore::UserWarning")
@settings(max_examples=150)
@given(
    st.sampled_from(sorted(COMMANDS | READINGS)),
    st.fixed_dictionaries(dict.fromkeys(FIELDS.split(), values)),
)
def test_any_request_is_obeyed_or_refused_with_nothing_changed(name, fields):
    session = Session(before := selected_glider())
    try:
        if name in READINGS:
            READINGS[name](before, Request(fields))
        else:
            COMMANDS[name](session, Request(fields))
    except ll.LifeLogicError:
        assert session.scene is before


@settings(max_examples=25)
@given(st.lists(st.integers(0, 330), max_size=4), st.integers(0, 5))
def test_any_walk_through_the_generations_shows_the_true_cells(stops, seed):
    world = ll.soup(0.4, (7, 7), board="torus", rule="B2/S34H", seed=seed)
    session = Session(first_scene(world, None))
    for generation in stops:
        session.go_to(generation)
        assert (session.scene.now.generation, session.scene.now.cells) == (
            generation,
            step(world, generation),
        )


def test_a_long_run_lets_go_of_its_past():
    session = Session(first_scene(ll.load("free_glider"), None))
    session.go_to(1)
    first = weakref.ref(session.scene.recent[-1])
    for generation in range(2, 300):
        session.go_to(generation)
    gc.collect()
    assert first() is None


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces ulimit -v")
def test_several_tabs_work_under_a_limit_on_the_address_space():
    with serving(life_logic=limited_to(1_000_000, *COMMAND)) as address, ExitStack() as stack:
        for _ in range(4):
            connection = stack.enter_context(tab(address))
            assert "result" in ask(connection, "open", name="gosper_gun")
            assert ask(connection, "go", generation="2^40")["status"]["generation"] == 2**40
