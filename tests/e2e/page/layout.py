"""Checks that a screen is accessible, and that everything on it fits and can be read and tapped."""

import re
from itertools import combinations

from axe_playwright_python.sync_playwright import Axe

from tests.e2e.page.phone import SMALLEST_PHONE

LONG_NAMES = [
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


def accessibility_problems(phone):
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


def layout_problems(phone):
    size = phone.page.viewport_size
    small = [
        f"too small: {box['what']}"
        for box in boxes(phone, TARGETS)
        if round(min(box["width"], box["height"])) < SMALLEST_TARGET_PX
    ]
    # Ten seats leave too little for every card on the smallest phone, or under a banner.
    is_short = size == SMALLEST_PHONE or phone.page.locator(".put-back").count()
    is_cramped = is_short and phone.page.locator(".seat").count() == len(LONG_NAMES)
    always = ".seat, .chip, .score-entry > *, .options button, .fault-actions button, .bar > *"
    always += ", .seat-panel button"
    essential = boxes(phone, always if is_cramped else f"{always}, .cards button")
    unreachable = [
        f"off the screen: {box['what']}"
        for box in essential
        if min(box["left"], box["top"]) < 0
        or box["right"] > size["width"]
        or box["bottom"] > size["height"]
    ]
    covered = [
        f"{one['what']} covers {other['what']}"
        for one, other in combinations(essential, 2)
        if overlap(one, other)
    ]
    too_wide = phone.page.locator(".sheet, .dock").evaluate_all(
        "parts => parts.filter(part => part.scrollWidth > part.clientWidth).map(() => 'too wide')"
    )
    unreadable = phone.page.evaluate(UNREADABLE, SMALLEST_TEXT_PX)
    shown = phone.page.locator("#app").inner_text()
    for finding in phone.page.locator(".findings [lang=en]").all_inner_texts():
        shown = shown.replace(finding, "")
    not_for_players = SHELL_SYNTAX.findall(shown)
    return small + unreachable + covered + too_wide + unreadable + not_for_players


def after_layout(phone):
    """The table measures itself, and places its seats in the frame after."""
    phone.catch_up().page.evaluate(
        "async () => { for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame); }"
    )
    return phone
