import shutil

import pytest
from driving import Studio, chromium, serving
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="session")
def address():
    with serving() as served:
        yield served


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        yield chromium(playwright)


@pytest.fixture
def context(browser):
    with browser.new_context(viewport={"width": 1024, "height": 700}, has_touch=True) as made:
        yield made


@pytest.fixture
def studio(context, address):
    made = Studio(context, address)
    yield made
    assert made.errors == []


@pytest.fixture(params=["B3/S23", "B2/S34H"], ids=["square", "hex"])
def rule(request, studio):
    """The studio is on an empty plane under this rule."""
    studio.load([], request.param)
    return request.param
