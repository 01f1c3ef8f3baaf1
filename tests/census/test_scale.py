"""Workers, the store and Dask change nothing: real processes, some of them killed."""

import json
import os
import re
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from importlib.metadata import version
from pathlib import Path

import psutil
import pytest
from oracle import COMMAND, ROOT

import life_logic as ll
from life_logic.automaton import Automaton
from life_logic.census import remote, workers
from life_logic.census import store as stores
from life_logic.census.batch import Batch, SoupSpecification
from life_logic.census.edition import our_edition
from life_logic.census.soups import Job, running_totals
from life_logic.census.store import VERSION
from life_logic.language.built_in import open_program
from life_logic.progress import listening

# Large, thin soups: many batches, each of them short.
OPTIONS = {"size": (32, 32), "density": 0.08, "seed": 5, "generations": 6000}
FLAGS = ["--size", "32x32", "--density", "0.08", "--seed", "5", "-n", "6000", "--format", "json"]
SOUPS = 2400
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture(scope="module")
def undisturbed():
    return ll.census(soups=SOUPS, workers=1, **OPTIONS).as_json()


@contextmanager
def running(*command, **options):
    """A process in a group of its own, all of which is gone afterwards."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    words = list(map(str, command))
    with subprocess.Popen(words, start_new_session=True, **pipes | options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)


def census(store, *more, soups=SOUPS):
    return running(*COMMAND, "census", "--soups", soups, *FLAGS, "--store", store, *more)


def soups_in(store):
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"file:{store}?mode=ro", uri=True)) as db:
        return db.execute("SELECT coalesce(sum(count), 0) FROM batches").fetchone()[0]
    return 0


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def workers_of(process):
    children = psutil.Process(process.pid).children()
    return [child for child in children if "resource_tracker" not in " ".join(child.cmdline())]


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def test_a_killed_worker_then_a_killed_run_resume_to_the_same(tmp_path, undisturbed):
    store = tmp_path / "census.db"
    with census(store, "--workers", 2) as run:
        wait_until(lambda: soups_in(store))
        workers_of(run)[0].kill()
        before = soups_in(store)
        wait_until(lambda: soups_in(store) >= before + SOUPS // 4)
        orphans = workers_of(run)
        run.kill()
        wait_until(lambda: all(map(has_ended, orphans)))
    assert len(orphans) == 2 and soups_in(store) < SOUPS
    assert ll.census(soups=SOUPS, store=store, workers=1, **OPTIONS).as_json() == undisturbed
    assert soups_in(store) == SOUPS


def test_ctrl_c_prints_what_there_is(tmp_path):
    store = tmp_path / "census.db"
    with census(store, "--workers", 2, "-o", tmp_path / "page.html", soups="10^9") as run:
        wait_until(lambda: soups_in(store))
        first = soups_in(store)
        wait_until(lambda: soups_in(store) > first)  # so the first batch has been counted too
        children = workers_of(run)
        os.killpg(run.pid, signal.SIGINT)
        printed, notices = run.communicate(timeout=60)
        assert run.returncode == 130 and all(map(has_ended, children))
    found = json.loads(printed)
    assert 0 < found["soups"] <= soups_in(store) and found["objects"]
    assert notices == (
        f"Note: Stopped after {found['soups']:,} of 1,000,000,000 soups. The store has them, and "
        "the same command goes on.\n"
    )
    assert "xs4_33" in (tmp_path / "page.html").read_text()


def dask_process(file, *words, **options):
    command = Path(sys.executable).with_name("dask"), *words, *LOOPBACK, "--scheduler-file", file
    return running(*command, stderr=subprocess.DEVNULL, cwd=file.parent, **options)


def installed_in(folder):
    """The environment of a process that runs a copy of life-logic in this folder."""
    for part in "life_logic", "rules":
        shutil.copytree(ROOT / part, folder / part)
    return os.environ | {"PYTHONPATH": str(folder)}


def test_dask_with_a_killed_worker_and_with_another_version(tmp_path, undisturbed):
    file, store = tmp_path / "scheduler.json", tmp_path / "census.db"
    older = tmp_path / "older" / "life_logic-0.0.7.dist-info"
    older.mkdir(parents=True)
    (older / "METADATA").write_text("Metadata-Version: 2.1\nName: life-logic\nVersion: 0.0.7\n")

    dask = partial(dask_process, file)
    from distributed import Client

    worker = "worker", "--nthreads", 1, "--no-nanny"
    with ExitStack() as stack:
        stack.enter_context(dask("scheduler", "--port", 0))
        doomed, _ = (stack.enter_context(dask(*worker)) for _ in range(2))
        client = stack.enter_context(Client(scheduler_file=str(file), timeout=120))
        client.wait_for_workers(2, timeout=120)
        address = client.scheduler.address
        with census(store, "--scheduler", address) as run:
            wait_until(lambda: soups_in(store) and all(client.processing().values()))
            doomed.kill()
            assert soups_in(store) < SOUPS
            printed, _ = run.communicate(timeout=120)
        assert json.loads(printed) == undisturbed and soups_in(store) == SOUPS

        stack.enter_context(dask(*worker, env=os.environ | {"PYTHONPATH": str(older.parent)}))
        client.wait_for_workers(2, timeout=120)
        with pytest.raises(ll.LifeLogicError, match=r"127\.0\.0\.1:\d+ has life-logic 0\.0\.7"):
            ll.census(soups=10, scheduler=address)


def test_a_dask_worker_that_was_upgraded_but_not_restarted(tmp_path):
    from distributed import Client

    file, store = tmp_path / "scheduler.json", tmp_path / "census.db"
    environment = installed_in(tmp_path / "there")
    module = tmp_path / "there/life_logic/census/batch.py"
    present = module.read_text()
    module.write_text(f"{present}\nIS_OLD = True\n")
    worker = "worker", "--nthreads", 1, "--no-nanny", "--preload", "life_logic.census.batch"
    with ExitStack() as stack:
        stack.enter_context(dask_process(file, "scheduler", "--port", 0))
        client = stack.enter_context(Client(scheduler_file=str(file), timeout=120))
        options = {"soups": 10, "scheduler": client.scheduler.address, "store": store}
        with dask_process(file, *worker, env=environment):
            client.wait_for_workers(1, timeout=120)
            module.write_text(present)
            with pytest.raises(ll.LifeLogicError, match=r"still runs .* Restart it"):
                ll.census(**options)
        assert soups_in(store) == 0
        wait_until(lambda: not client.nthreads())
        stack.enter_context(dask_process(file, *worker, env=environment))
        client.wait_for_workers(1, timeout=120)
        assert ll.census(**options) == ll.census(soups=10)


@pytest.mark.parametrize("name", ["rules/counting.dl", "life_logic/census/objects.py"])
@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ("edit(); import life_logic; work()", "Install the same version there"),
        ("import life_logic; edit(); work()", "Restart it"),
        ("work(); print('It worked.'); edit(); work()", "(?s)It worked.*Restart it"),
        ("import life_logic as ll; edit(); ll.census(soups=600, workers=2)", "Start it again"),
    ],
    ids=["other files", "changed once loaded", "changed between batches", "changed at the client"],
)
def test_other_code_under_the_same_version_number(tmp_path, name, steps, words):
    batch = Batch("B3/S23", open_program("life").text, "life.dl", SoupSpecification(), 0, 1)
    script = f"""
import time
def edit():
    time.sleep(0.02)  # a file's clock is coarse
    with open({name!r}, "a") as file:
        file.write("# Another edition.")
def work():
    from life_logic.census.workers import work
    work({batch.written()!r}, {our_edition()!r})
{steps}
"""
    command = [sys.executable, "-uc", script]
    options = {"cwd": tmp_path, "env": installed_in(tmp_path), "stderr": subprocess.STDOUT}
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, **options)
    assert done.returncode and re.search(words, done.stdout.replace(script, "")), done.stdout


def test_a_worker_checks_the_version_of_each_batch():
    with pytest.raises(
        ll.LifeLogicError, match=f"has life-logic {version('life-logic')}, and this"
    ):
        workers.work("{}", "0.0.7")


def test_a_scheduler_that_is_not_there(cli, monkeypatch):
    monkeypatch.setattr(remote, "_SECONDS_TO_CONNECT", 0.2)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        done = cli("census", "--soups", 5, "--scheduler", address, status=2)
    assert f"Cannot reach a Dask scheduler at {address}" in done.stderr


def test_a_store_serves_more_soups_and_fewer(tmp_path):
    store = tmp_path / "census.db"
    kept = []
    for soups in 30, 70, 50, 10, 70:
        fresh = ll.census(soups=soups, workers=1, **OPTIONS)
        assert ll.census(soups=soups, store=store, workers=1, **OPTIONS) == fresh
        kept.append(soups_in(store))
    assert kept == [30, 70, 90, 100, 100]


@contextmanager
def held(store, *statements):
    """Another program's connection, in the middle of these statements."""
    with closing(sqlite3.connect(store, isolation_level=None)) as connection:
        for statement in statements:
            connection.execute(statement).fetchall()
        yield connection


READING = "BEGIN", "SELECT * FROM batches"
AS_RELEASED = "PRAGMA journal_mode = DELETE"


def test_a_reader_holds_nothing_up(tmp_path):
    options = {"store": tmp_path / "census.db", "workers": 1, **OPTIONS}
    ll.census(soups=10, **options)
    with held(options["store"], *READING):
        assert ll.census(soups=30, **options) == ll.census(soups=30, workers=1, **OPTIONS)
        assert soups_in(options["store"]) == 30


@pytest.mark.parametrize("lock", [["BEGIN IMMEDIATE"], [AS_RELEASED, *READING]])
def test_batches_wait_for_a_lock_to_go(tmp_path, lock):
    store = tmp_path / "census.db"
    ll.census(soups=10, store=store, **OPTIONS)
    job = Job(
        (Automaton.built_in(ll.Board(), ll.parse_rule("Life")),),
        SoupSpecification(**OPTIONS),
        150,
        str(store),
        1,
    )
    with closing(running_totals(job)) as totals:
        with held(store, *lock):
            assert [next(totals)[1] for _ in range(2)] == [10, 72] and soups_in(store) == 10
        assert list(totals)[-1][1] == soups_in(store) == 150


def test_a_lock_that_never_goes_costs_neither_the_result_nor_the_store(tmp_path, monkeypatch):
    monkeypatch.setattr(stores, "_SECONDS_AT_THE_END", 0.1)
    monkeypatch.setattr(stores, "_SECONDS_TO_READ", 0.1)
    options, notices = {"store": tmp_path / "census.db", "workers": 1, **OPTIONS}, []
    ll.census(soups=10, **options)
    with held(options["store"], AS_RELEASED, *READING), listening(on_notice=notices.append):
        found = ll.census(soups=30, **options)
    assert "not the last 20 soups" in notices[0] and soups_in(options["store"]) == 10
    refusal = pytest.raises(ll.LifeLogicError, match="Close that, and repeat the command")
    with held(options["store"], "BEGIN EXCLUSIVE"), refusal:
        ll.census(soups=30, **options)
    assert ll.census(soups=30, **options) == found and soups_in(options["store"]) == 30


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"rule": "HighLife"}, "the rule B3/S23, and not B36/S23"),
        ({"program": "two_lines"}, "under another program"),
        ({"seed": 6}, "the seed 5, and not 6"),
        ({"size": (8, 8)}, "the size 32x32, and not 8x8"),
        ({"density": 0.5}, "the density 0.08, and not 0.5"),
        ({"generations": 7}, "generations 6000, and not 7"),
    ],
)
def test_a_store_of_another_census_is_refused_and_left_alone(tmp_path, change, words):
    store = tmp_path / "census.db"
    ll.census(soups=1, store=store, **OPTIONS)
    before = store.read_bytes()
    with pytest.raises(ll.LifeLogicError, match=words):
        ll.census(soups=2, store=store, **OPTIONS | change)
    assert store.read_bytes() == before


def test_a_store_minds_clauses_and_not_comments(tmp_path):
    text = (
        "next_alive(C) <= neighbour_count(C, 3)\nnext_alive(C) <= alive(C) & neighbour_count(C, 2)"
    )
    options = {"soups": 1, "store": tmp_path / "census.db", **OPTIONS}
    first = ll.census(program=ll.Program(text, "mine.dl"), **options)
    assert ll.census(program=ll.Program(f"# Mine\n{text}"), **options).objects == first.objects
    with pytest.raises(ll.LifeLogicError, match="another program"):
        ll.census(program=ll.Program(text.replace("2", "4"), "mine.dl"), **options)


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        (f"PRAGMA user_version = {VERSION + 1}", f"format version {VERSION + 1}"),
        ("PRAGMA application_id = 7", "not the store of a census"),
        ("UPDATE batches SET tally = '[1'", "damaged"),
        ("DROP TABLE batches", "Cannot use"),
        (None, "file is not a database"),
    ],
)
def test_a_file_that_is_no_sound_store_is_refused(tmp_path, statement, words):
    store = tmp_path / "census.db"
    ll.census(soups=1, store=store, **OPTIONS)
    if statement:
        with closing(sqlite3.connect(store, isolation_level=None)) as connection:
            connection.execute(statement)
    else:
        store.write_text("My notes, which must not be overwritten.\n" * 9)
    before = store.read_bytes()
    with pytest.raises(ll.LifeLogicError, match=words):
        ll.census(soups=1, store=store, **OPTIONS)
    assert store.read_bytes() == before
