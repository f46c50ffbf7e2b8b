"""The first run, from a new card to a game, and the screen for extras and updates."""

import pytest
from playwright.sync_api import expect

from launcher.appliance import root_tasks
from launcher.appliance.root_tasks import Releases, State, Task
from launcher.config.reader import load_settings
from rules.wording import Message, Translator
from tests.e2e.page.layout import accessibility_problems, layout_problems
from tests.e2e.page.phone import SMALLEST_PHONE
from tests.support.daemon import QUICK, wait_until
from tests.support.setup import NEW_CARD, PretendRoot, SetupClient

QUICK_FINGER = "motor.toy_ms = 200\nsim.button_us = 1610\n"
# On a slow phone, a question stays on the screen for a moment after the daemon has its answer.
READ_REPLIES_LATE = """() => {
  const read = Response.prototype.json;
  Response.prototype.json = function () {
    return new Promise((resolve) => setTimeout(resolve, 150)).then(() => read.call(this));
  };
}"""


class Owner:
    """Taps the first run's controls by their message ids, and checks each screen that it sees."""

    def __init__(self, phone, language="en"):
        self.phone, self.page, self.problems = phone, phone.page, []
        self._translator = Translator(language, shell=False)

    def say(self, message_id, **parameters):
        return self._translator.say(Message(message_id, **parameters))

    def words(self, name, **parameters):
        return self.say(f"page.{name}", **parameters)

    def tap(self, *names):
        self.phone.tap(*(self.words(f"setup.{name}") for name in names))

    def sees(self, selector):
        expect(self.page.locator(selector)).to_be_visible()
        if self.phone.daemon.state["wiring"] != "none":
            expect(self.page.locator("[data-urgent]")).to_be_in_viewport()  # This is Stop.
        found = layout_problems(self.phone) + accessibility_problems(self.phone)
        self.problems += [f"{selector}: {problem}" for problem in found]

    def is_at(self, step):
        self.sees(f'[data-step="{step}"]')

    def answers(self, question, control):
        self.sees(f'[data-question="{question}"]')
        # The next question may have the same name, so only its id shows that this one has gone.
        asked = self.page.locator("[data-question]").get_attribute("data-asked")
        self.phone.tap(self.words(control) if isinstance(control, str) else control)
        expect(self.page.locator(f'[data-asked="{asked}"]')).to_have_count(0)


@pytest.fixture
def new_card(make_daemon, home):
    (home / "first-run").touch()
    return make_daemon(NEW_CARD + QUICK + QUICK_FINGER)


def test_the_whole_first_run_leads_from_a_new_card_to_a_hit(new_card, make_phone, home):
    daemon, language = new_card, "de"  # German has the longest words.
    phone = make_phone(daemon, viewport=SMALLEST_PHONE, locale=language).join()
    owner = Owner(phone, language)

    owner.is_at("build")
    more = owner.words("more", what=owner.say("setup.part.seats"))
    phone.tap(more, more)
    owner.tap("next")
    expect(phone.page.locator('[data-step="wiring"]')).to_be_in_viewport()
    phone.page.reload()  # The Launcher was off while it was wired.
    owner.is_at("wiring")
    marked = phone.page.locator(".header [data-wire]").all_inner_texts()
    assert marked == ["4", "11", "12", "14", "29", "31", "33", "34", "39"]
    owner.tap("wired")

    owner.is_at("inputs")
    owner.tap("start")
    expect(phone.page.locator(".findings li")).to_have_count(3)
    for button in range(3):
        daemon.send(f"sim press --button {button}")
        expect(phone.page.locator('.findings [data-status="ok"]')).to_have_count(button + 1)
    owner.sees(".findings")
    assert daemon.state["sim"]["thrown"] == 0
    owner.tap("next")

    owner.is_at("finger")
    phone.page.evaluate(READ_REPLIES_LATE)
    owner.tap("start")
    owner.answers("finger.ready", "setup.go-on")
    owner.answers("finger.fit", "setup.go-on")
    owner.answers("finger.towards", "setup.yes")
    owner.answers("finger.gap", "setup.no")
    owner.answers("finger.gap", "setup.yes")
    owner.answers("finger.switch-on", "setup.go-on")
    for _ in range(3):
        owner.answers("finger.ran", "setup.no")
    owner.sees('[data-question="finger.ran"]')
    assert daemon.state["sim"]["thrown"] == 2
    owner.answers("finger.ran", "setup.yes")

    owner.is_at("seats")
    assert phone.do(owner.words("setup.seats.centre"))["angle"] == 189
    fewer = owner.words("fewer", what=owner.words("setup.seats.count"))
    phone.tap(fewer, fewer)
    owner.tap("start")
    owner.answers("seats.room", "setup.go-on")
    owner.answers("seats.watch", "setup.go-on")
    owner.answers("seats.clockwise", "setup.yes")
    owner.answers("seats.face", phone.control(owner.words("aim.clockwise", degrees=15)))
    owner.answers("seats.face", "setup.faces-it")
    owner.answers("seats.face", "setup.faces-it")

    owner.is_at("play")
    assert phone.do(owner.words("setup.play.throw"))["sim"]["thrown"] == 2
    owner.tap("play.start")
    expect(phone.page.locator("#sheet-title")).to_have_text(owner.words("new.title"))
    for name in ("Ana", "Ben"):
        phone.page.locator(".add-name input").fill(name)
        phone.page.keyboard.press("Enter")
    phone.do(phone.page.locator(".starting .primary"))
    phone.do(phone.seat("Ben"))

    phone.catch_up()
    assert daemon.state["sim"]["landed"] == {"Ana": 0, "Ben": 2}
    settings = load_settings(home / "config.toml")
    assert (settings.finger.up_us, settings.finger.down_us) == (1460, 1660)
    assert settings.turntable.seat_angles_deg == (15, 180)
    assert not (home / "first-run").exists()
    assert owner.problems == []


def test_with_no_wires_it_is_two_taps_and_does_not_come_back(new_card, make_phone):
    phone = make_phone(new_card).join()
    phone.choose("Which build is this?", "No wires")
    phone.tap("Next", "Start a game")
    phone.shows("#sheet-title", "New game")

    other = make_phone(new_card)
    with other.page.expect_response("**/api/setup?*") as status:
        other.join()
    assert not status.value.json()["first_run"]


def test_a_launcher_that_is_set_up_opens_it_from_the_menu_where_stop_ends_a_task(daemon, phone):
    owner, setup = Owner(phone), SetupClient(daemon)
    phone.open("Set up")
    expect(phone.page.get_by_role("radio", name="The opened toy")).to_be_checked()
    phone.tap("Calibrate the turntable", "Start")
    owner.answers("seats.room", "setup.go-on")
    owner.sees('[data-question="seats.watch"]')

    phone.tap(phone.page.locator("[data-urgent]"))

    phone.shows(".setup", "Somebody used Stop, so nothing was saved.")
    owner.is_at("seats")
    assert phone.do("Resume")["fault"] is None
    assert (setup.status()["restarting"], owner.problems) == (False, [])


def test_leaving_the_screen_gives_the_buttons_back_to_the_game(daemon, phone):
    phone.open("Set up")
    phone.tap("Test the buttons", "Start")
    phone.shows(".findings", "Big button: waiting")

    phone.tap("Table")

    wait_until(lambda: daemon.send("sim press")["ok"])


def test_the_camera_is_added_and_an_update_has_a_way_back(make_daemon, make_phone, tmp_path):
    root = PretendRoot(tmp_path)
    root.path(root_tasks.RELEASES).write_bytes(Releases("git+https://example.org/l").as_json())
    phone = make_phone(make_daemon(program=root.program), viewport=SMALLEST_PHONE).join()
    owner = Owner(phone)
    phone.open("Set up")
    phone.tap("Play", "Extras and updates")
    owner.sees('[data-task="add-camera"]')

    phone.tap("Add this camera")
    phone.shows('[data-task="add-camera"]', "under way")
    root.answer(Task.ADD_CAMERA, State.NO_INTERNET)
    phone.shows('[data-task="add-camera"]', "cannot reach the internet")

    phone.tap("Update now", "Yes, update")
    root.answer(Task.UPDATE, State.DONE)
    root.path(root_tasks.RELEASES).write_bytes(Releases(None, "0.9").as_json())
    phone.shows('[data-task="go-back"]', "version 0.9")
    phone.tap("Go back", "Yes, go back")
    wait_until(lambda: root.was_asked(Task.GO_BACK))
    assert owner.problems == []
