"""Three games and a seat in Safari's engine and in Firefox. The other tests use Chromium."""

import signal

import pytest

from tests.e2e.page.engines import firefox, webkit
from tests.e2e.page.phone import STILL_CLOCK, join_address
from tests.support.daemon import wait_until

WATCH_FOR_ERRORS = """
    window.errors = [];
    console.error = (message) => window.errors.push(message);
    addEventListener("error", ({ message }) => window.errors.push(message));
    addEventListener("unhandledrejection", ({ reason }) => window.errors.push(String(reason)));
"""
FIND = """
    const [label, seq] = arguments;
    const shell = document.querySelector(".shell");
    if (shell?.dataset.connection !== "live" || shell.dataset.seq !== String(seq)) return null;
    const isIt = (one) =>
        !one.disabled && !one.closest("[inert]") && one.getClientRects().length &&
        (one.getAttribute("aria-label") ?? one.textContent).startsWith(label);
    const found = [...shell.querySelectorAll("button, a, label, summary, input")].find(isIt);
    found?.scrollIntoView({ block: "center" });
    window.nowMs += 2000;
    return found ?? null;
"""


class Player:
    """Finds each control by the start of its label, once the page shows the table at rest."""

    def __init__(self, engine, daemon):
        self.engine, self.daemon = engine, daemon

    def visit(self, address):
        self.engine.visit(address)
        self.engine.run(STILL_CLOCK + WATCH_FOR_ERRORS)

    def find(self, label):
        def at_rest():
            state = self.daemon.state
            return not state["busy"] and self.engine.run(FIND, label, state["seq"])

        return wait_until(at_rest)

    def tap(self, *labels):
        for label in labels:
            self.find(label).click()

    def do(self, *labels):
        before = self.daemon.state["last"]
        self.tap(*labels)
        wait_until(lambda: (state := self.daemon.state)["last"] != before and not state["busy"])
        return self.daemon.state

    def sees(self, text):
        wait_until(lambda: text in self.engine.run("return document.body.innerText"))


@pytest.mark.parametrize("browser", [webkit, firefox])
def test_three_games(daemon, browser, tmp_path):
    with browser(tmp_path) as engine:
        player = Player(engine, daemon)
        player.visit(join_address(daemon))
        player.visit(daemon.address)  # This time only the cookie lets it in.
        play_extreme(player, daemon)
        play_casual_across_a_restart(player, daemon)
        play_madone(player, daemon)
        player.tap("Menu", "Past games")
        player.sees("Ana won")
        player.tap("Back", "Language", "Deutsch")
        player.sees("Auf diesem Handy")
        assert engine.run("return window.errors") == []


@pytest.mark.parametrize("browser", [webkit, firefox])
def test_a_seat(daemon, browser, tmp_path):
    daemon.run("new extreme Ana Ben --cards 2", "start red 5")
    with browser(tmp_path) as engine:
        player = Player(engine, daemon)
        player.visit(join_address(daemon))
        player.tap("Menu", "Take a seat", "Ben")
        wait_until(lambda: daemon.state["seats"][1]["phone"])
        daemon.run("uno Ana", "play red 1")
        player.sees("Your turn!")
        assert player.do("red 2")["catchable"] == "Ben"
        assert player.do("UNO! Ben")["catchable"] is None
        assert engine.run("return window.errors") == []


def play_extreme(player, daemon):
    player.tap("New game", "UNO Extreme")
    player.find("Add a name").send_keys("Ana, Ben and Cy")
    player.tap("Edition and house rules")
    player.find("Cards each").click()
    player.engine.run("return document.activeElement").send_keys("2")
    player.tap("Start, and deal")
    wait_until(lambda: daemon.state["sim"]["landed"] == {"Ana": 2, "Ben": 2, "Cy": 2})
    player.do("red 5")
    player.do("red Hit 2")
    # This is the stream's last chunk, so it fails if the browser buffers the stream.
    player.sees("Ben gets 4 cards.")
    player.do("UNO! who?", "Choose: Ana")
    player.do("Wild", "Blue")
    player.do("blue 9")
    player.do("Skip", "5", "Enter 25", "Enter 25 anyway")
    assert player.do("Type points", "4", "0", "Enter 40")["scores"]["Ana"] == 65


def play_casual_across_a_restart(player, daemon):
    player.do("Menu", "New game", "Casual", "Deal by hand")
    player.do("Hit: Ben")
    daemon.end(signal.SIGKILL)
    player.sees("Offline")
    daemon.start()
    assert player.do("+2Two hits", "Choose: Cy")["sim"]["landed"]["Cy"] == 4
    player.do("Undo")
    player.sees("Cy puts back 4 cards.")
    player.do("Done")
    player.tap("Stop")
    player.sees("The Launcher is stopped.")
    assert player.do("Resume")["fault"] is None


def play_madone(player, daemon):
    daemon.run("new madone Ana Ben --cards 3")
    player.tap("Pink")
    player.do("pink 1")
    player.do("pink Roll")
    player.do("yellow")
    player.do("yellow 4", "1")
    player.sees("Ana wins!")
