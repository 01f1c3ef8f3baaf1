"""Drives the studio in real Firefox, which Playwright cannot start.

FirefoxPage has the few methods of Playwright's page that the tests for both browsers use.
"""

import json
import shutil
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from driving import PATIENCE, WINDOW, Studio
from selenium.webdriver import ActionChains, Firefox, FirefoxOptions, FirefoxService, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

_PREFERENCES = {
    # As if the user had answered its questions about the clipboard and the storage with yes.
    "dom.events.testing.asyncClipboard": True,
    "dom.storageManager.prompt.testing": True,
    "dom.storageManager.prompt.testing.allow": True,
    # Work of the browser's own, which no page can see.
    "browser.chrome.site_icons": False,
    "browser.newtab.preload": False,
    "browser.pagethumbnails.capturing_disabled": True,
    "dom.ipc.processPrelaunch.enabled": False,
    "places.history.enabled": False,
    "reader.parse-on-load.enabled": False,
    "ui.caretBlinkTime": 0,
    "ui.prefersReducedMotion": 1,
    # One process for the pages, which keeps their scripts compiled from one load to the next.
    "browser.cache.disk.enable": False,
    "browser.tabs.remote.separatePrivilegedContentProcess": False,
    "dom.ipc.processCount": 1,
    "dom.script_loader.experimental.navigation_cache": True,
    "fission.autostart": False,
    "network.process.enabled": False,
}

_FORGET = """() => new Promise((resolve) => {
    sessionStorage.clear();
    localStorage.clear();
    indexedDB.deleteDatabase("life-logic").onsuccess = () => resolve();
})"""


@contextmanager
def firefox():
    browser = shutil.which("firefox-esr") or shutil.which("firefox")
    driver = shutil.which("geckodriver")
    if not (browser and driver):
        pytest.skip(f"{'geckodriver' if browser else 'firefox'} is not installed")
    options = FirefoxOptions()
    options.binary_location = browser
    options.add_argument("-headless")
    options.enable_bidi = True  # only then does a script see the page's own modules
    for name, value in _PREFERENCES.items():
        options.set_preference(name, value)
    with Firefox(options, FirefoxService(driver)) as session:
        # Or Selenium sleeps a tenth of a second before it looks for each script's answer.
        session.command_executor.client_config.websocket_interval = 0.005
        session.command_executor.client_config.websocket_timeout = 2 * PATIENCE
        session.set_window_size(WINDOW["width"], WINDOW["height"] + 100)
        yield session


class FirefoxPage:
    def __init__(self, session):
        self._session, self._tab = session, session.current_window_handle
        self.mouse = SimpleNamespace(click=self._click_at)
        self.keyboard = SimpleNamespace(press=self._press, type=self._type)

    @property
    def session(self):
        if getattr(self._session, "tab_in_front", None) != self._tab:
            self._session.switch_to.window(self._tab)
            self._session.tab_in_front = self._tab
        return self._session

    def bring_to_front(self):
        return self.session

    def goto(self, address):
        self.session.get(address)

    def reload(self):
        # As the browser's own button does. WebDriver's refresh would fetch every file again.
        self.session.browsing_context.reload(self._tab, wait="complete")

    def close(self):
        self.session.close()
        self._session.switch_to.window(self._session.window_handles[0])

    def evaluate(self, function, argument=None):
        call = f"async (text) => JSON.stringify((await ({function})(JSON.parse(text))) ?? null)"
        answer = self.session.script.execute(call, json.dumps(argument), context_id=self._tab)
        return json.loads(answer["value"])

    def find(self, selector):
        return self.session.find_element(By.CSS_SELECTOR, selector)

    def click(self, selector):
        self.find(selector).click()

    def inner_text(self, selector):
        return self.find(selector).get_property("innerText")

    def input_value(self, selector):
        return self.find(selector).get_property("value")

    def is_visible(self, selector):
        return any(
            one.is_displayed() for one in self.session.find_elements(By.CSS_SELECTOR, selector)
        )

    def select_option(self, selector, *, label):
        Select(self.find(selector)).select_by_visible_text(label)

    def _click_at(self, x, y):
        actions = ActionChains(self.session, duration=0)
        actions.w3c_actions.pointer_action.move_to_location(round(x), round(y)).click()
        actions.perform()

    def _type(self, text):
        ActionChains(self.session).send_keys(text).perform()

    def _press(self, combination):
        *held, key = (getattr(Keys, name.upper(), name) for name in combination.split("+"))
        actions = ActionChains(self.session)
        for modifier in held:
            actions.key_down(modifier)
        actions.send_keys(key)
        for modifier in held:
            actions.key_up(modifier)
        actions.perform()


class FirefoxStudio(Studio):
    def __init__(self, session, address):
        self.page, self.address = FirefoxPage(session), address
        self.page.goto(address)
        self.settle()

    @classmethod
    def afresh(cls, session, address):
        """In the one tab that is left open, with nothing kept."""
        first, *others = session.window_handles
        for other in others:
            session.switch_to.window(other)
            session.close()
        session.switch_to.window(first)
        page = FirefoxPage(session)
        page.goto(f"{address}icon.svg")
        page.evaluate(_FORGET)
        return cls(session, address)

    def another_tab(self):
        self.page.session.switch_to.new_window("tab")
        return FirefoxStudio(self.page._session, self.address)

    def double_click(self, name):
        actions = ActionChains(self.page.session, duration=0)
        actions.double_click(self._control("button", name)).perform()
        self.settle()

    def _control(self, _role, name):
        path = f'//button[@aria-label="{name}" or (not(@aria-label) and .="{name}")]'
        found = self.page.session.find_elements(By.XPATH, path)
        [button] = [one for one in found if one.is_displayed()]
        return button
