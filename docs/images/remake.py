"""Remake hit2.gif and table.png from real mock daemons, and the home-screen icons from icon.svg.

Run as `.venv/bin/python -m docs.images.remake`.
"""

import base64
import shutil
import tempfile
from contextlib import closing
from pathlib import Path

from docs.images.hit2 import make_animation
from launcher.server.page_files import STATIC
from tests.e2e.page.phone import Phone, chromium
from tests.support.daemon import DaemonProcess

PICTURE = Path(__file__).with_name("table.png")
ANIMATION = PICTURE.with_name("hit2.gif")
PLAYERS = ("Ana", "Ben", "Gran", "Dee", "Milo")
ROUNDS = (("Ana", 24), ("Gran", 41), ("Milo", 33), ("Ana", 46), ("Ben", 19), ("Gran", 38))
FRAME = """
<body style="margin: 0; height: 100vh; display: flex; gap: 24px; align-items: center;
             justify-content: center; background: #e9dfca">
  <img style="height: 540px; border: 8px solid #05060a; border-radius: 14px" src="{}">
  <img style="height: 540px; border: 8px solid #05060a; border-radius: 26px" src="{}">
"""
ICON_SIZES_PX = (192, 512)
# A home screen cuts its own shape out of an icon, so the colour runs to the edges.
ICON = """
<body style="margin: 0; height: 100vh; display: grid; place-items: center; background: #0d6b5c">
  <div style="width: 78vw; display: grid">{}</div>
"""


def draw_icons(browser):
    for size in ICON_SIZES_PX:
        page = browser.new_page(viewport={"width": size, "height": size})
        page.set_content(ICON.format((STATIC / "icon.svg").read_text()))
        page.screenshot(path=STATIC / f"icon-{size}.png")


def play_an_evening(daemon):
    daemon.run(f"new extreme {' '.join(PLAYERS)}")
    for winner, points_each in ROUNDS:
        daemon.run("start red 5")
        while daemon.state["turn"] != winner:
            daemon.run("play red 5")
        daemon.run(f"count {winner} 1", "play red 1")
        daemon.run(*(f"score {name} {points_each}" for name in PLAYERS if name != winner))
    daemon.run("start red 5", "count Ana 4", "count Ben 2", "count Dee 5", "play red hit2")


def as_address(png):
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"


def photograph_an_evening(browser, home):
    with closing(DaemonProcess(home)) as daemon:
        play_an_evening(daemon.start())
        wide = {"width": 1280, "height": 720}
        television = Phone(browser, daemon, wide, color_scheme="dark").join()
        television.open("TV view")
        phone = Phone(browser, daemon, {"width": 360, "height": 720}, device_scale_factor=2).join()
        screens = [as_address(device.page.screenshot()) for device in (television, phone)]
    frame = browser.new_page(viewport={"width": 1334, "height": 604})
    frame.set_content(FRAME.format(*screens))
    frame.screenshot(path=PICTURE)


def main():
    with (
        tempfile.TemporaryDirectory(prefix="launcher-") as scratch,
        chromium(shutil.which("chromium")) as browser,
    ):
        make_animation(browser, Path(tempfile.mkdtemp(dir=scratch)), ANIMATION)
        photograph_an_evening(browser, Path(tempfile.mkdtemp(dir=scratch)))
        draw_icons(browser)


if __name__ == "__main__":
    main()
