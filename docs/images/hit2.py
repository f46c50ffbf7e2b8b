"""The README's animation: a Hit 2 is laid under the simulated camera, and the Launcher answers.

A mock daemon and `launcher camera` really play it. Their stream is then given to the page and to
the voice's `Commentator` a frame at a time, so that a busy computer drops none.
"""

import asyncio
import html
import io
import threading
import time
from collections import deque
from contextlib import ExitStack, closing
from dataclasses import astuple
from functools import cache

import numpy as np
from PIL import Image

from launcher.camera.simulated.pile import SimulatedPile
from launcher.client.stream import follow
from launcher.paths import Home
from launcher.voice.commentator import Commentator
from tests.e2e.page.phone import A_MOMENT_S, Phone, join_address
from tests.support.camera import EXTREME, card
from tests.support.daemon import DaemonProcess, wait_until
from tests.support.live_camera import CameraProcess, StreamedPile, store_deck

PILE = ("blue 7", "green 7", "green 5", "red 5")
CARDS_A_HIT = 3
FRAME_S, PAUSE_S = 0.1, 1.5
SIZE, VIEWPORT = {"width": 860, "height": 420}, {"width": 492, "height": 418}
PILE_CROP, PILE_SIZE, PILE_AT = (120, 80, 520, 405), (320, 260), (16, 40)
PAGE_CROP, PAGE_AT = {"x": 0, "y": 0, "width": 492, "height": 364}, (352, 40)
BACKDROP = """
<style>
  body {{ margin: 0; background: #e9dfca; color: #1d2130; font: 15px sans-serif }}
  div {{ position: absolute; box-sizing: border-box }}
</style>
<div style="left: 16px; top: 13px"><b>The camera</b>, over a simulated pile</div>
<div style="left: 352px; top: 13px"><b>The page</b>, with a simulated Launcher</div>
<div style="left: 16px; top: 312px; width: 320px; height: 92px; padding: 9px 12px;
            border-radius: 10px; background: white">
  <b>The voice</b><p style="margin: 6px 0; font-size: 19px">{}</p>
</div>
"""
# The page's stream, timers and animations move only in `step`, which says if anything changed.
STEPPED = """
let now = 0, lastId = 0;
const timers = new Map();
window.setTimeout = (run, ms) => (timers.set(++lastId, { run, at: now + ms }), lastId);
window.clearTimeout = (id) => timers.delete(id);
window.EventSource = class extends EventTarget {
  constructor() { super(); window.source = this; }
  close() {}
};
window.step = async (ms, messages) => {
  now += ms;
  const moving = document.getAnimations().filter(
    (each) => each.playState === "paused" && each.effect.getComputedTiming().endTime < Infinity);
  for (const each of moving) {
    each.currentTime += ms;
    if (each.currentTime >= each.effect.getComputedTiming().endTime) each.finish();
  }
  const due = [...timers].filter(([, { at }]) => at <= now);
  for (const [id, { run }] of due) timers.delete(id), run();
  for (const [name, data] of messages) {
    const type = name === "event" ? "message" : name;
    source.dispatchEvent(new MessageEvent(type, { data: JSON.stringify(data) }));
    for (let turn = 0; turn < 5; turn++) await null;
  }
  for (const each of document.getAnimations()) if (each.playState === "running") each.pause();
  return moving.length + due.length + messages.length > 0;
};
"""


def record(home):
    """The last state before the camera's verdict, and each message since, with its time."""
    heard = []

    async def listen():
        async for message in follow(Home.at(str(home))):
            heard.append((time.monotonic(), message))

    store_deck(home, EXTREME)
    with ExitStack() as parts:
        daemon = parts.enter_context(closing(DaemonProcess(home, "", CARDS_A_HIT))).start()
        pile = parts.enter_context(closing(StreamedPile()))
        camera = parts.enter_context(closing(CameraProcess(daemon, pile.address))).has_a_picture()
        threading.Thread(target=lambda: asyncio.run(listen()), daemon=True).start()
        daemon.run("new extreme Ana Ben Gran Dee", "deal")
        camera.becomes("watching")
        for name in (*PILE, "red hit2"):
            pile.do("lay", card(name))
            wait_until(lambda name=name: time.sleep(0.2) or daemon.state["top"] == name)
        wait_until(lambda: time.sleep(0.2) or not daemon.state["busy"])
        time.sleep(PAUSE_S)
        story = list(heard)
    verdict = max(n for n, (_, told) in enumerate(story) if told.data.get("words"))
    before = [told for _, told in story[:verdict] if told.name == "state"][-1]
    return before, [(time_s - story[verdict][0], told) for time_s, told in story[verdict:]]


def pile_pictures():
    """What the streamed pile showed, from before the Hit 2 until its verdict."""
    pile = SimulatedPile(seed=1)
    for name in PILE:
        pile.lay(card(name))
    before = deque(pile, maxlen=1)
    pile.lay(card("red hit2"))
    pictures = (Image.fromarray(frame.picture[..., ::-1]) for frame in (*before, *pile))
    return [picture.resize(PILE_SIZE, Image.LANCZOS, PILE_CROP) for picture in pictures]


def replay(browser, home, before, story):
    """For each frame, the page's picture, the voice's latest words, and whether a card landed."""
    with closing(DaemonProcess(home).start()) as daemon:
        screen = Phone(
            browser, daemon, VIEWPORT, color_scheme="dark", reduced_motion="no-preference"
        )
        page, caller, words, waiting = screen.page, Commentator(), "", deque(story)
        page.add_init_script(STEPPED)
        page.goto(join_address(daemon))
        wait_until(lambda: page.evaluate("'source' in window"))
        caller.hear(before)
        page.evaluate("messages => step(0, messages)", [astuple(before)])
        for name in ("Menu", "TV view"):
            screen.advance_clock(A_MOMENT_S)
            screen.control(name).tap()
        picture = page.screenshot(clip=PAGE_CROP, animations="disabled")
        yield picture, words, False
        for time_s in np.arange(0, story[-1][0] + PAUSE_S, FRAME_S):
            due = []
            while waiting and waiting[0][0] <= time_s:
                due.append(waiting.popleft()[1])
            for line in (line for message in due for line in caller.hear(message)):
                words = f"“{line.text}”" if line.text and not line.delay_s else words
            if page.evaluate("given => step(...given)", [1000 * FRAME_S, [*map(astuple, due)]]):
                picture = page.screenshot(clip=PAGE_CROP)
            yield picture, words, any(told.data.get("type") == "card-landed" for told in due)


def make_animation(browser, home, path):
    first, *shots = replay(browser, home, *record(home))
    piles, stage = pile_pictures(), browser.new_page(viewport=SIZE)

    @cache
    def backdrop(words):
        stage.set_content(BACKDROP.format(html.escape(words)))
        return Image.open(io.BytesIO(stage.screenshot())).convert("RGB")

    def compose(pile, shot):
        frame = backdrop(shot[1]).copy()
        frame.paste(pile, PILE_AT)
        frame.paste(Image.open(io.BytesIO(shot[0])), PAGE_AT)
        return frame

    answer = [compose(piles[-1], shot) for shot in shots]
    # It opens in mid-throw, so that a viewer with no animation still sees what happens.
    poster = answer[max(n for n, (_, _, landed) in enumerate(shots) if landed) + 1]
    save_gif([poster, *(compose(pile, first) for pile in piles), *answer], path)


def save_gif(frames, path):
    """It pauses on the first two frames."""
    palette = Image.fromarray(np.vstack(frames[::4])).quantize(255, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    lengths_ms = [1000 * (PAUSE_S if n < 2 else FRAME_S) for n in range(len(frames))]
    first.save(path, save_all=True, append_images=rest, duration=lengths_ms, loop=0)
