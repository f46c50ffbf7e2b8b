"""Debian's WebKit and Firefox, behind one small interface."""

import os
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

from marionette_driver.marionette import Marionette
from selenium import webdriver
from selenium.webdriver.webkitgtk.service import Service

from tests.support.daemon import TEST_TIMEOUT_S
from tests.support.tools import missing, require_tool

WINDOW = {"width": 500, "height": 900}  # Neither browser allows a narrower window.


class Engine:
    """`run(script, *arguments)` returns what the script does; an element can be clicked."""

    def __init__(self, visit, run):
        self.visit, self.run = visit, run


@contextmanager
def virtual_display():
    command = [require_tool("Xvfb", "xvfb"), "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


@contextmanager
def webkit(folder):
    driver = require_tool("WebKitWebDriver", "webkit2gtk-driver")
    program = next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"), None)
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(program or missing("MiniBrowser", "see webkit2gtk-driver"))
    options.add_argument("--automation")
    with virtual_display() as display:
        env = {**os.environ, "DISPLAY": display, "HOME": str(folder), "LANGUAGE": "en"}
        with webdriver.WebKitGTK(options=options, service=Service(driver, env=env)) as browser:
            browser.set_window_size(**WINDOW)
            yield Engine(browser.get, browser.execute_script)


@contextmanager
def firefox(folder):
    program = require_tool("firefox-esr", "firefox-esr")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    browser = Marionette(
        bin=program,
        port=port,
        headless=True,
        workspace=str(folder),
        gecko_log=str(folder / "firefox.log"),
        startup_timeout=4 * TEST_TIMEOUT_S,
    )
    try:
        browser.start_session()
        browser.set_window_rect(**WINDOW)
        yield Engine(
            browser.navigate,
            lambda script, *arguments: browser.execute_script(script, arguments, sandbox=None),
        )
    finally:
        browser.cleanup()
        # Otherwise its profile is removed only as Python exits, which prints a warning.
        browser.instance = None
