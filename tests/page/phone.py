"""A browser on the table page, used as a person uses it."""

from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.support.daemon import PATIENCE_S, wait_until

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
PHONE = {"width": 360, "height": 640}
TELEVISION = {"width": 1920, "height": 1080}
expect.set_options(timeout=PATIENCE_S * 1000)


@contextmanager
def chromium(program):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET)
        yield browser
        browser.close()


def join_address(daemon, port=None):
    return f"http://127.0.0.1:{port or daemon.port}/?token={daemon.token}"


class Phone:
    """`errors` collects what the page throws or logs, and `sent` the commands that it posts."""

    def __init__(self, browser, daemon, viewport=PHONE, **options):
        self.daemon, self.errors, self.sent = daemon, [], []
        options = {"reduced_motion": "reduce", "has_touch": True, **options}
        self.context = browser.new_context(viewport=viewport, **options)
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", self._on_console)
        self.page.on("request", self._on_request)

    def _on_console(self, message):
        # Chromium logs every refused command and every lost connection, and tests cause both.
        expected = "Failed to load" in message.text and "/api/" in message.location["url"]
        if message.type in ("error", "warning") and not expected:
            self.errors.append(message.text)

    def _on_request(self, request):
        if request.method == "POST":
            self.sent.append(request.post_data_json["line"])

    def join(self, port=None):
        self.page.goto(join_address(self.daemon, port))
        return self.catch_up()

    def catch_up(self):
        """Wait until the page shows the table as it is, at rest, and will take a tap."""
        ready = self.page.locator('.shell[data-link="live"]:not([data-settling])')

        def is_current():
            shown, state = ready.get_attribute("data-seq"), self.daemon.state
            return shown == str(state["seq"]) and not state["busy"]

        wait_until(is_current)
        return self

    def control(self, name):
        """A button or link, by its whole name or a pattern."""
        button, link = (
            self.page.get_by_role(role, name=name, exact=True) for role in ("button", "link")
        )
        return button.or_(link)

    def seat(self, name):
        return self.page.locator(".seat").filter(has=self.page.get_by_text(name, exact=True))

    def tap(self, *targets):
        """Tap controls that send nothing."""
        for target in targets:
            control = self.control(target) if isinstance(target, str) else target
            control.wait_for()  # first, because the page pauses as a screen comes up
            self.catch_up()
            control.tap()

    def do(self, *targets):
        """Tap through to a command, which must be accepted."""
        self.tap(*targets[:-1])
        with self.page.expect_request("**/api/command") as request:
            self.tap(targets[-1])
        result = request.value.response().json()
        assert result["ok"], result["error"]
        return result["state"]

    def open(self, screen):
        self.tap("Menu", screen)
        self.catch_up()

    def add_players(self, *names):
        for name in names:
            self.page.get_by_label("Player's name").fill(name)
            self.page.keyboard.press("Enter")

    def choose(self, group, option):
        self.page.get_by_role("group", name=group).get_by_text(option, exact=True).tap()

    def shows(self, selector, text):
        expect(self.page.locator(selector)).to_contain_text(text)

    def pictures(self, description):
        expect(self.page.get_by_role("img", name=description, exact=True)).to_be_visible()
