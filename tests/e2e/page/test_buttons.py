"""The table's open question, and the card of the buttons."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.e2e.page.phone import SMALLEST_PHONE
from tests.support.daemon import wait_until


def answer(phone, name):
    return phone.page.locator(".table-question").get_by_role("button", name=name, exact=True)


def test_the_menu_is_opened_by_a_hold_and_answered_on_the_page(daemon, phone, other_phone):
    daemon.run("new casual Ana <b>Ben</b> Cy", "sim lid open")
    phone.open("Simulator")
    phone.do("Hold the button")
    other_phone.shows(".table-question p", "Menu. Deal the cards?")
    phone.do(answer(phone, "Somebody is out"))
    other_phone.do(answer(other_phone, "<b>Ben</b>"))
    phone.shows(".table-question p", "<b>Ben</b> is out. Press to cancel.")
    wait_until(lambda: daemon.state["went_out"] == "<b>Ben</b>")
    phone.do(answer(phone, "Count the points with the buttons"))
    phone.page.get_by_label("How many").fill("47")
    phone.do(answer(phone, "Answer"))
    other_phone.shows(".table-question p", "Ana holds 47 points.")


@pytest.mark.parametrize(
    ("line", "label", "value"),
    [
        ("ask which menu.game --option 'red 5' --option wild", "Red 5", "red 5"),
        ("ask how-many menu.game --most 5", "0", 0),
        ("ask yes-no menu.game", "No", "no"),
        ("ask cancel menu.deal.doing --seconds 60", "Cancel", None),
    ],
)
def test_a_clients_question_takes_one_tap(daemon, phone, line, label, value):
    daemon.run(line)
    with phone.page.expect_response("**/api/command") as response:
        phone.tap(answer(phone, label))
    assert response.value.json()["events"][0]["answer"] == value
    expect(phone.page.locator(".table-question")).to_have_count(0)


def test_a_long_question_leaves_stop_in_reach(daemon, make_phone):
    phone = make_phone(daemon, viewport=SMALLEST_PHONE).join()
    daemon.run("new casual " + " ".join(letter * 40 for letter in "ABCDEFGHIJ"))
    daemon.run("ask who menu.out.who")
    phone.shows(".table-question p", "Who is out?")
    assert phone.page.locator(".table-question").evaluate(
        "one => one.scrollWidth <= one.clientWidth"
    )
    assert not Axe().run(phone.page, context=".table-question").response["violations"]
    phone.tap("Stop")
    expect(phone.page.locator(".table-question")).to_have_count(0)
    assert daemon.state["fault"] == "stopped"


def test_the_card_prints_by_itself_in_the_phones_language(daemon, make_phone):
    phone = make_phone(daemon, locale="fr").join()
    phone.tap("Menu", "Boutons")
    expect(phone.page.locator(".buttons-card li")).to_have_count(7)
    phone.page.evaluate("() => { window.print = () => { window.printed = true; }; }")
    phone.tap("Imprimer la fiche")
    assert phone.page.evaluate("window.printed")
    phone.page.emulate_media(media="print")
    on_paper = [line for line in phone.page.locator("body").inner_text().splitlines() if line]
    assert (on_paper[0], len(on_paper)) == ("Les boutons du Launcher", 8)
