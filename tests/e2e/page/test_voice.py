"""The voice's settings on the page, and the page speaking."""

import pytest
from playwright.sync_api import expect

from launcher.commands.quoting import join_words
from launcher.voice.commentator import REMINDER_AFTER_S
from tests.e2e.page.phone import TELEVISION
from tests.support.daemon import wait_until

# A browser under test has no voices. This one speaks until the test says that it has finished.
# Like that of iOS, it ignores everything until it has been used inside a tap.
SYNTHESISER = """
window.spoken = [];
let isAllowed = false;
speechSynthesis.speak = (utterance) => {
    isAllowed ||= ["click", "change"].includes(window.event?.type);
    if (!isAllowed || !utterance.text) return;
    window.speaking = utterance;
    spoken.push(utterance.text);
};
speechSynthesis.cancel = () => {
    if (!isAllowed) return;
    spoken.push("(cut)");
    const cut = speaking;
    setTimeout(() => cut.onerror());
};
"""


@pytest.fixture
def tv(make_phone, daemon):
    daemon.run("new extreme Ana Ben Cy", "start red 5", "sound --volume 60")
    tv = make_phone(daemon, viewport=TELEVISION, locale="en-GB")
    tv.context.add_init_script(SYNTHESISER)
    tv.page.clock.install()
    tv.join().open("Voice")
    with tv.page.expect_response(lambda response: "lines=true" in response.url):
        tv.choose("This screen", "Speak on this device")
    tv.open("TV view")
    return tv


def has_said(tv, *texts):
    wait_until(lambda: len(tv.page.evaluate("spoken")) >= len(texts))
    assert tv.catch_up().page.evaluate("spoken.splice(0)") == list(texts)


def finish(tv):
    tv.page.evaluate("speaking.onend()")


def test_the_level_and_the_volume_are_set_from_the_menu(daemon, phone):
    phone.open("Voice")

    phone.choose("How much it says", "Quiet")
    wait_until(lambda: daemon.state["sound"]["level"] == "quiet")
    state = phone.do(phone.page.locator(".stepper button").first)

    assert (state["sound"]["level"], state["sound"]["volume"]) == ("quiet", 70)
    phone.shows(".stepper output", "70")


def test_the_page_says_the_voices_lines_by_the_voices_rules(daemon, tv):
    daemon.run("count Ana 2", "play red 1")
    has_said(tv, "Ana has 2 cards.")
    assert tv.page.evaluate("[speaking.lang, speaking.volume.toFixed(1)]") == ["en", "0.6"]

    daemon.run("catch Ana")
    has_said(tv, "(cut)", "Ana forgot to call UNO!")
    finish(tv)
    has_said(tv, "2 hits for Ana.")

    daemon.run("stop", "play red skip")
    has_said(tv, "(cut)", "The Launcher is stopped. Resume to go on.")
    tv.page.clock.fast_forward(5000)
    finish(tv)
    has_said(tv)  # The skip is too old to be announced.

    daemon.run("resume")
    tv.catch_up()
    for _ in range(REMINDER_AFTER_S // 20):  # One big step would time out the connection.
        daemon.run("sim clear")
        tv.catch_up().page.clock.fast_forward(20_100)
    assert ["Ana" in text for text in tv.page.evaluate("spoken")] == [True]


def test_a_name_is_only_text(daemon, tv):
    daemon.run(join_words(["join", "<speak>[[x]]"]))
    wait_until(lambda: tv.page.evaluate("spoken.length"))
    assert tv.page.evaluate("spoken.pop()").startswith("speak x joins")


def test_after_a_reload_one_tap_lets_any_screen_speak_again(daemon, tv):
    tv.open("Scores")
    tv.page.reload()
    tv.catch_up()
    daemon.run("count Ana 5")
    has_said(tv)

    tv.tap("Tap to hear the voice")
    daemon.run("count Ana 4")

    has_said(tv, "Ana has 4 cards.")
    expect(tv.control("Tap to hear the voice")).to_have_count(0)


def test_lines_that_play_has_overtaken_are_never_said(daemon, tv):
    daemon.run("count Ana 2", "play red 1", "catch Ana")
    wait_until(lambda: len(tv.page.evaluate("spoken")) == 3)
    tv.catch_up().page.evaluate("spoken.length = 0")  # The lines about Ana's hits are waiting.

    daemon.run("count Cy 4")
    has_said(tv, "(cut)", "Cy has 4 cards.")
    finish(tv)

    has_said(tv)


def test_what_a_program_says_is_shown_as_text_and_spoken(daemon, tv):
    daemon.run(join_words(["say", "Dinner is <b>ready</b>"]))

    tv.shows(".announcement", "Dinner is <b>ready</b>")
    assert tv.page.evaluate("spoken")[-1].startswith("Dinner is")


def test_the_voice_screen_says_when_the_voice_cannot_play(daemon, phone):
    problem = wait_until(lambda: daemon.state["sound"]["problem"])  # No voice was started.
    phone.open("Voice")
    phone.shows(".voice-problem", problem)

    phone.choose("This screen", "Speak on this device")

    expect(phone.page.locator(".voice-problem")).to_have_count(0)
