"""`Phone` drives the table page in a browser, by tapping as a person would."""

import re
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.support.daemon import TEST_TIMEOUT_S, wait_until

CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
PHONE = {"width": 360, "height": 640}
TELEVISION = {"width": 1920, "height": 1080}
SMALLEST_PHONE = {"width": 320, "height": 568}
# The page times taps with this clock, which moves only when a test says that time has passed.
STILL_CLOCK = "window.nowMs = 0; performance.now = () => window.nowMs;"
A_MOMENT_S = 2
expect.set_options(timeout=TEST_TIMEOUT_S * 1000)


@contextmanager
def chromium(program):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS)
        yield browser
        browser.close()


def join_address(daemon, port=None):
    return f"http://127.0.0.1:{port or daemon.port}/?token={daemon.token}"


class Phone:
    """`errors` collects what the page throws or logs, and `sent` the commands that it posts."""

    def __init__(self, browser, daemon, viewport=PHONE, **options):
        self.daemon, self.errors, self.sent = daemon, [], []
        options = {"reduced_motion": "reduce", "has_touch": True, "locale": "en-GB", **options}
        self.context = browser.new_context(viewport=viewport, **options)
        self.context.add_init_script(STILL_CLOCK)
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", self._on_console)
        self.page.on("request", self._on_request)

    def _on_console(self, message):
        # Chromium logs every refused command and every lost connection, and tests cause both.
        expected = "Failed to load" in message.text and "404" not in message.text
        if message.type in ("error", "warning") and not expected:
            self.errors.append(message.text)

    def _on_request(self, request):
        if request.url.endswith("/api/command"):
            self.sent.append(request.post_data_json["line"])

    def join(self, port=None):
        self.page.goto(join_address(self.daemon, port))
        return self.catch_up()

    def catch_up(self):
        """Wait until the page shows the daemon's current state and nothing is being thrown."""
        ready = self.page.locator('.shell[data-connection="live"]')

        def is_current():
            shown, state = ready.get_attribute("data-seq"), self.daemon.state
            return shown == str(state["seq"]) and not state["busy"]

        wait_until(is_current)
        return self

    def control(self, name):
        """Find a button or link by its whole name or by a pattern."""
        button, link = (
            self.page.get_by_role(role, name=name, exact=True) for role in ("button", "link")
        )
        return button.or_(link)

    def seat(self, name):
        return self.page.locator(".seats").get_by_label(re.compile(f": {re.escape(name)}(,|$)"))

    def chair(self, number):
        return self.page.locator(".chair").nth(number - 1)

    def spot(self, target):
        """Return the centre of a control, so that a test can tap there after the page changes."""
        control = self._found(target)
        control.evaluate("control => control.scrollIntoView({block: 'nearest'})")
        box = control.bounding_box()
        self.advance_clock(A_MOMENT_S)
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def tap_spot(self, spot, after_s):
        self.advance_clock(after_s)
        self.page.touchscreen.tap(*spot)

    def advance_clock(self, seconds):
        self.page.evaluate("ms => { nowMs += ms }", seconds * 1000)

    def _found(self, target):
        control = self.control(target) if isinstance(target, str) else target
        control.wait_for()
        self.catch_up()
        return control

    def tap(self, *targets):
        """Tap each control, advancing the page's clock so that no tap is taken for an accident."""
        for target in targets:
            control = self._found(target)
            self.advance_clock(A_MOMENT_S)
            control.tap()

    def do(self, *targets):
        """Tap each control. The last must send a command that is accepted. Return the state."""
        self.tap(*targets[:-1])
        with self.page.expect_request("**/api/command") as request:
            self.tap(targets[-1])
        result = request.value.response().json()
        assert result["ok"], result["error"]
        return result["state"]

    def open(self, screen):
        if self.page.locator(".key.back").count():
            self.tap("Table")
        self.tap("Menu")
        self.tap(screen)
        self.catch_up()

    def take_seat(self, name):
        self.page.evaluate("location.hash = 'sit'")
        self.do(self.page.locator(".roster").get_by_text(name, exact=True))
        return self.catch_up()

    def add_players(self, *names):
        for name in names:
            self.page.get_by_label("Add a name").fill(name)
            self.page.keyboard.press("Enter")

    def sleep(self, *, asleep=True):
        self.page.evaluate(
            """hidden => {
                Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
                document.dispatchEvent(new Event("visibilitychange"));
            }""",
            asleep,
        )

    def wake(self):
        self.sleep(asleep=False)

    @contextmanager
    def delayed_command(self, target):
        """Tap now, but deliver the command after the block. The yielded list gets its result."""
        intercepted, results = [], []
        self.page.route("**/api/command", lambda route: intercepted.append(route), times=1)
        with self.page.expect_request("**/api/command") as request:
            self.tap(target)
        yield results
        wait_until(lambda: self.catch_up() and intercepted)
        intercepted[0].continue_()
        results.append(request.value.response().json())

    def choose(self, group, option):
        self.tap(self.page.get_by_role("group", name=group).get_by_text(option, exact=True))

    def shows(self, selector, text):
        expect(self.page.locator(selector)).to_contain_text(text)

    def shows_picture(self, description):
        expect(self.page.get_by_role("img", name=description, exact=True)).to_be_visible()
