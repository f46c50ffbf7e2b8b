"""Each screen, checked for what a person needs in order to see it and to hit it."""

import re
from itertools import combinations

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from launcher.commands.quoting import join_words
from rules.wording import Message, Translator
from tests.e2e.page.phone import PHONE, SMALLEST_PHONE, TELEVISION

CROWD = [
    *("Alexandra", "Alexander", "Grandma Josephine", "Grandma Johanna", "Bartholomew"),
    *("Maximilian-Alexander von Hohenzollern", "Wilhelmina", "Konstantinos", "Mariam 🎉", "W" * 40),
]
SMALLEST_TEXT_PX = 11
SMALLEST_TARGET_PX = 44
BOXES = """elements => elements
    .filter(one => one.checkVisibility({visibilityProperty: true}) && !one.matches(":active"))
    .map(one => ({what: one.ariaLabel ?? one.textContent, ...one.getBoundingClientRect().toJSON()}))
"""
UNREADABLE = """smallest => [...document.querySelectorAll("#app *")].flatMap(one => {
    const hasText = [...one.childNodes].some(node => node.data?.trim());
    if (!hasText || one.closest("svg, select, .heading, .rounds")) return [];
    if (!one.checkVisibility({visibilityProperty: true})) return [];
    if (parseFloat(getComputedStyle(one).fontSize) < smallest) return `tiny: ${one.textContent}`;
    const range = new Range();
    range.selectNodeContents(one);
    const text = range.getBoundingClientRect();
    const box = one.closest(".badge, .name, button, a, label, body").getBoundingClientRect();
    return text.left < box.left - 1 || text.right > box.right + 1 ? `cut: ${one.textContent}` : [];
})"""
SHELL_SYNTAX = re.compile(r"--\w|`|launcher [a-z]|\bpage\.[a-z]|[{}]|undefined|null")
TARGETS = "button, a, summary, select, label.option, input:not(.option input)"


def boxes(phone, selector):
    return phone.page.locator(selector).evaluate_all(BOXES)


def overlap(one, other):
    across = min(one["right"], other["right"]) - max(one["left"], other["left"])
    down = min(one["bottom"], other["bottom"]) - max(one["top"], other["top"])
    return across > 1 and down > 1


def tour(daemon, phone):
    """Bring up every screen in turn, and yield its name."""
    wording = Translator(phone.page.locator("html").get_attribute("lang"))

    def tap(*targets):
        """Each is a selector, or the id of a label."""
        for one in targets:
            is_label = one.startswith("page.")
            phone.tap(wording.say(Message(one)) if is_label else phone.page.locator(one).last)

    def screens(*names):
        for name in names:
            phone.page.evaluate("name => { location.hash = name }", name)
            expect(phone.page.locator(".sheet .hint", has_text="…")).to_have_count(0)
            yield name
        phone.page.evaluate("location.hash = ''")

    def new(game, *options):
        daemon.run(join_words(["new", game, *CROWD, *options]))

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


def violations(phone):
    for summary in phone.page.locator("details:not([open]) > summary").all()[::-1]:
        phone.tap(summary)
    # At the end, nothing lies under a sticky row, whose colour axe would take for its background.
    phone.page.evaluate("document.querySelector('.sheet')?.scrollBy(0, 9999)")
    found = Axe().run(phone.page).response["violations"]
    return [
        f"{violation['id']}: {node['html']}"
        for violation in found
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]


def misfits(phone):
    size = phone.page.viewport_size
    small = [
        f"too small: {box['what']}"
        for box in boxes(phone, TARGETS)
        if round(min(box["width"], box["height"])) < SMALLEST_TARGET_PX
    ]
    # Ten seats leave too little for every card on the smallest phone, or under a banner.
    is_short = size == SMALLEST_PHONE or phone.page.locator(".put-back").count()
    is_cramped = is_short and phone.page.locator(".seat").count() == len(CROWD)
    always = ".seat, .chip, .sum > *, .options button, .cures button, .bar > *"
    at_hand = boxes(phone, always if is_cramped else f"{always}, .cards button")
    unreachable = [
        f"off the screen: {box['what']}"
        for box in at_hand
        if min(box["left"], box["top"]) < 0
        or box["right"] > size["width"]
        or box["bottom"] > size["height"]
    ]
    covered = [
        f"{one['what']} covers {other['what']}"
        for one, other in combinations(at_hand, 2)
        if overlap(one, other)
    ]
    too_wide = phone.page.locator(".sheet, .dock").evaluate_all(
        "parts => parts.filter(part => part.scrollWidth > part.clientWidth).map(() => 'too wide')"
    )
    unreadable = phone.page.evaluate(UNREADABLE, SMALLEST_TEXT_PX)
    shown = phone.page.locator("#app").inner_text()
    for for_the_builder in phone.page.locator(".findings [lang=en]").all_inner_texts():
        shown = shown.replace(for_the_builder, "")
    not_for_players = SHELL_SYNTAX.findall(shown)
    return small + unreachable + covered + too_wide + unreadable + not_for_players


def after_layout(phone):
    """The table measures itself, and places its seats in the frame after."""
    phone.catch_up().page.evaluate(
        "async () => { for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame); }"
    )
    return phone


@pytest.mark.parametrize(
    ("viewport", "scheme", "locale", "checks"),
    [
        (PHONE, "light", "en", [violations, misfits]),
        (SMALLEST_PHONE, "dark", "de", [violations, misfits]),
        (SMALLEST_PHONE, "light", "fr", [misfits]),
        (SMALLEST_PHONE, "light", "es", [misfits]),
        (TELEVISION, "dark", "de", [misfits]),
    ],
    ids=["phone", "german", "french", "spanish", "television"],
)
def test_every_screen_is_accessible_and_fits(daemon, make_phone, viewport, scheme, locale, checks):
    phone = make_phone(daemon, viewport=viewport, color_scheme=scheme, locale=locale).join()
    problems = [
        f"{screen}: {problem}"
        for screen in tour(daemon, phone)
        for check in checks
        for problem in check(after_layout(phone))
    ]
    assert problems == []


def test_any_number_of_players_fits_and_the_launcher_points_at_the_right_one(daemon, phone):
    for players in range(2, len(CROWD) + 1):
        daemon.run(join_words(["new", "extreme", *CROWD[:players]]), "start red 1", "play red 2")
        assert misfits(after_layout(phone)) == [], f"with {players} players"
        hub, slot, seat = (
            complex(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
            for selector in (".launcher", ".launcher .slot", ".seat.on-turn")
            for box in boxes(phone, selector)
        )
        points, wanted = slot - hub, seat - hub
        assert points / abs(points) == pytest.approx(wanted / abs(wanted), abs=0.05)
