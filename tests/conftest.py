import gc
import os
import shutil
import signal
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, Phase, settings

from life_logic.cli import main

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    phases=set(Phase) - {Phase.explain},  # which traces every line, and takes minutes
    max_examples=int(os.environ.get("LIFE_LOGIC_EXAMPLES", "60")),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_configure(config):
    # A job in the background ignores Ctrl-C, and so would the commands that the tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # Or each of the many commands that the tests start would compile the package again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    config.addinivalue_line("markers", "needs(program): skip where this program is not on PATH")


def pytest_xdist_auto_num_workers():
    """One more than the cores, because a worker that drives a browser often waits for it."""
    return (os.cpu_count() or 1) + 1


def pytest_collection_finish():
    # Or the collector goes through all the tests and libraries again and again.
    gc.freeze()
    gc.set_threshold(50_000)


def pytest_runtest_setup(item):
    for mark in item.iter_markers("needs"):
        if not shutil.which(mark.args[0]):
            pytest.skip(f"{mark.args[0]} is not installed")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("LIFE_LOGIC_NO_SKIPS"):
        report.outcome = "failed"
    return report


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory, worker_id):
    """One cache for the whole test run, so that its workers do not each derive the same things."""
    own_folder = tmp_path_factory.getbasetemp()
    folder_of_the_run = own_folder if worker_id == "master" else own_folder.parent
    os.environ["LIFE_LOGIC_CACHE"] = str(folder_of_the_run / "cache")


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs a command in an empty folder, and checks its exit status."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0, stdin=None):
        result = CliRunner().invoke(main, list(map(str, arguments)), stdin, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def small_tiles(monkeypatch):
    """So that small worlds of wide rules cross tiles, use threads and are laid out often."""
    monkeypatch.setattr("life_logic.engines.counts.space._FLAT_TILE", (1, 8, 16))
    monkeypatch.setattr("life_logic.engines.counts.space._TILE_OF_THE_CUBE", (4, 4, 8))
    monkeypatch.setattr("life_logic.engines.counts.windows._BLOCK_AS_CELLS", 10)
    monkeypatch.setattr("life_logic.engines.counts.space._BYTES_A_THREAD", 64)
    monkeypatch.setenv("LIFE_LOGIC_THREADS", "3")


@pytest.fixture
def corpus():
    folder = os.environ.get("LIFE_LOGIC_CORPUS")
    if not folder:
        pytest.skip("LIFE_LOGIC_CORPUS does not name the folder of real pattern files")
    return Path(folder)


@pytest.fixture
def golly_patterns():
    folder = Path(os.environ.get("GOLLY_PATTERNS", "/usr/share/golly/Patterns"))
    if not folder.is_dir():
        pytest.skip("Golly's Patterns folder is missing; GOLLY_PATTERNS can name it")
    return folder
