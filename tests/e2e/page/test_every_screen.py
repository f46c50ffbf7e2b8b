"""Each screen, checked for what a person needs in order to see it and to hit it."""

import pytest
from playwright.sync_api import expect

from launcher.commands.quoting import join_words
from rules.wording import Message, Translator
from tests.e2e.page.layout import (
    LONG_NAMES,
    accessibility_problems,
    after_layout,
    boxes,
    layout_problems,
)
from tests.e2e.page.phone import PHONE, SMALLEST_PHONE, TELEVISION


def tour(daemon, phone):
    """Bring up every screen in turn, and yield its name."""
    translator = Translator(phone.page.locator("html").get_attribute("lang"))

    def tap(*targets):
        """Each is a selector, or the id of a label."""
        for one in targets:
            is_label = one.startswith("page.")
            phone.tap(translator.say(Message(one)) if is_label else phone.page.locator(one).last)

    def screens(*names):
        for name in names:
            phone.page.evaluate("name => { location.hash = name }", name)
            expect(phone.page.locator(".sheet .hint", has_text="…")).to_have_count(0)
            yield name
        phone.page.evaluate("location.hash = ''")

    def new(game, *options):
        daemon.run(join_words(["new", game, *LONG_NAMES, *options]))

    yield "no game"
    new("casual", "--target", "100")
    daemon.run("hit 1", "gentle 1")
    yield "casual"
    tap("page.deal.title")
    yield "deal again"
    daemon.run("out 1", "score 3 20")
    tap(".cards .card")
    yield "scoring"
    tap("page.score.by-points")
    yield "typing points"
    daemon.run(*(f"score {seat} 15" for seat in (2, *range(4, 11))))
    yield "game over"
    yield from screens("scores", "history", "invite", "simulator", "tv", "language", "voice")
    yield from screens("settings", "checkup")
    new("extreme", "--edition", "classic")
    yield from screens("menu", "new", "players", "rules", "buttons", "aim")
    yield "start card"
    tap(".seat")
    yield "player"
    tap("page.bar.table")
    daemon.run("start yellow 5", "count 1 2", "play yellow 6")
    yield "playing"
    tap("page.play.other")
    yield "other card"
    tap("page.fix.same-top")
    yield "whose turn"
    tap("page.cancel", ".cards [data-color=wild]")
    yield "which colour"
    daemon.run("sim tray 0", "play yellow hit2")
    yield "fault"
    yield from screens("tv", "players")
    daemon.run("sim tray 100", "resume", "undo")
    yield "put back"
    new("madone")
    daemon.run("start pink 1", "count 1 2", "play pink action")
    yield "who was last"
    daemon.run("play pass-hands --color pink --to left", "undo")
    yield "give back"
    daemon.run("play pink take2")
    yield "stack"
    daemon.run("press", "play pink roll")
    yield "roll"
    daemon.run("roll mix")
    yield "discard"
    tap(".cards .card")
    yield "how many"
    new("dealer")
    daemon.run("score 1 -120", "score 2 45")
    yield "dealer"
    yield from screens("points", "scores", "rules", "tv")
    daemon.run("leave 3", "join Zoe --after 1")
    yield from screens("players", "aim")


def seat_tour(daemon, phone):
    """Bring up each state of a phone that holds the first seat, and yield its name."""

    def new(game, *options):
        daemon.run(join_words(["new", game, *reversed(LONG_NAMES[:6]), *options]))

    new("extreme", "--edition", "classic")
    phone.page.evaluate("location.hash = 'sit'")
    yield "taking a seat"
    phone.do(phone.page.locator(".roster button").first)
    yield "seated before the deal"
    daemon.run("start yellow 5", "count 1 2", "count 2 2")
    yield "my turn"
    daemon.run("play yellow 6")
    yield "my call"
    daemon.run("play yellow 7")
    yield "my catch"
    daemon.run("sim tray 0", "play yellow hit2")
    yield "fault at my seat"
    daemon.run("sim tray 100", "resume")
    new("madone")
    daemon.run("start pink 1", "set --turn 6", "play pink take2")
    yield "my stack"
    daemon.run("press", "play pink action")
    yield "who was last, at my seat"
    new("casual")
    yield "casual, at my seat"
    new("dealer")
    yield "dealer, at my seat"


@pytest.mark.parametrize("screens", [tour, seat_tour], ids=["table", "seat"])
@pytest.mark.parametrize(
    ("viewport", "scheme", "locale", "checks"),
    [
        (PHONE, "light", "en", [accessibility_problems, layout_problems]),
        (SMALLEST_PHONE, "dark", "de", [accessibility_problems, layout_problems]),
        (SMALLEST_PHONE, "light", "fr", [layout_problems]),
        (SMALLEST_PHONE, "light", "es", [layout_problems]),
        (TELEVISION, "dark", "de", [layout_problems]),
    ],
    ids=["phone", "german", "french", "spanish", "television"],
)
def test_every_screen_is_accessible_and_fits(
    daemon, make_phone, screens, viewport, scheme, locale, checks
):
    phone = make_phone(daemon, viewport=viewport, color_scheme=scheme, locale=locale).join()
    problems = [
        f"{screen}: {problem}"
        for screen in screens(daemon, phone)
        for check in checks
        for problem in check(after_layout(phone))
    ]
    assert problems == []


def test_any_number_of_players_fits_and_the_launcher_points_at_the_right_one(daemon, phone):
    for players in range(2, len(LONG_NAMES) + 1):
        daemon.run(
            join_words(["new", "extreme", *LONG_NAMES[:players]]), "start red 1", "play red 2"
        )
        assert layout_problems(after_layout(phone)) == [], f"with {players} players"
        hub, slot, seat = (
            complex(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
            for selector in (".launcher", ".launcher .slot", ".seat.on-turn")
            for box in boxes(phone, selector)
        )
        points, wanted = slot - hub, seat - hub
        assert points / abs(points) == pytest.approx(wanted / abs(wanted), abs=0.05)
