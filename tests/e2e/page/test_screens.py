"""The screens behind the menu show the table as it is, and keep what was entered on them."""

import csv

import pytest
from playwright.sync_api import expect

from launcher.commands.quoting import join_words
from tests.e2e.page.phone import TELEVISION

SCREENS = ("menu", "players", "player?name=Ana", "new", "aim", "scores", "history", "settings")
CHART_LABELS = """labels => labels.map(label => ({
    px: parseFloat(getComputedStyle(label).fontSize) * label.getScreenCTM().a,
    ...label.getBoundingClientRect().toJSON(),
}))"""


def test_a_fault_shows_on_every_screen_and_leads_to_its_buttons(daemon, phone):
    daemon.run("new casual Ana Ben", "sim tray 0", "hit Ben")
    for screen in SCREENS:
        phone.page.evaluate("screen => { location.hash = screen }", screen)
        expect(phone.page.locator(".sheet")).to_be_visible()
        phone.shows(".fault-banner", "No cards came: reload the tray")
    phone.do(phone.page.locator(".fault-banner a"), "Skip them")
    phone.open("Players")
    expect(phone.page.locator(".fault-banner")).to_have_count(0)


@pytest.mark.parametrize("name", ["Ben", "R&B%?#=+ë"])
def test_a_players_screen_survives_a_reload_and_a_new_name(daemon, phone, name):
    daemon.run(join_words(["new", "casual", "Ana", name, "--exact-names"]))
    phone.open("Players")
    phone.tap(f"{name} 0 points")
    field = phone.page.get_by_label("Name", exact=True)
    expect(field).to_have_value(name)
    phone.page.reload()
    expect(field).to_have_value(name)
    field.fill("Benny")
    phone.do("Save: Name")
    phone.shows("#sheet-title", "Benny")
    phone.page.reload()
    expect(field).to_have_value("Benny")


def test_a_total_that_was_not_saved_is_not_shown_on_the_next_visit(daemon, phone):
    daemon.run("new casual Ana Ben")
    phone.open("Players")
    phone.tap("Ben 0 points")
    total = phone.page.get_by_label("Total points", exact=True)
    total.fill("380")
    phone.tap("Back", "Ben 0 points")
    expect(total).to_have_value("0")


def test_new_game_keeps_its_names_and_choices_on_back(daemon, phone):
    daemon.run("new casual Ana Ben")
    phone.open("New game")
    phone.add_players("Cy", "Dee")
    phone.tap("Ana plays", phone.page.locator(".games label", has_text="UNO Extreme"), "Back")
    daemon.run("hit Ana")
    state = phone.do("New game", "Deal by hand")
    assert (state["game"], list(state["hands"])) == ("extreme", ["Ben", "Cy", "Dee"])


def test_new_game_keeps_its_names_on_a_reload(phone):
    phone.tap("New game")
    phone.add_players("Ana", "Ben")
    phone.page.get_by_label("Add a name").fill("Cy")
    phone.page.reload()
    assert list(phone.do("Deal by hand")["hands"]) == ["Ana", "Ben", "Cy"]


def test_new_game_follows_a_game_from_elsewhere_and_still_offers_the_names(daemon, phone):
    phone.tap("New game")
    phone.add_players("Cy", "Dee")
    phone.tap("Back")
    daemon.run("new casual Ana Ben")
    state = phone.do("New game", "Cy plays", "Deal by hand")
    assert list(state["hands"]) == ["Ana", "Ben", "Cy"]


def test_new_game_keeps_the_limit_of_a_child_who_sat_the_last_game_out(daemon, phone):
    daemon.run("new casual Ana Ben", "gentle Ben --most 2", "new casual Ana Cy")
    phone.open("New game")
    phone.add_players("Ben")
    phone.do("Deal by hand")
    expect(phone.seat("Ben")).to_be_visible()
    assert daemon.state["gentle"] == {"Ben": 2}


def test_settings_show_and_change_the_odds_in_force(daemon, phone):
    daemon.run("settings --odds mild", "new casual Ana Ben --odds wild")
    phone.open("Settings")
    expect(phone.page.get_by_role("radio", name="Wild")).to_be_checked()
    state = phone.do(phone.page.get_by_text("Mild", exact=True))
    assert (state["odds"] or state["settings"]["odds"]) == "mild"
    expect(phone.page.get_by_role("radio", name="Mild")).to_be_checked()


def test_a_paused_game_is_unfinished_and_goes_on_with_come_back(daemon, phone):
    daemon.run("new casual Ana Ben", "points Ben 40", "leave Ben")
    phone.open("Past games")
    phone.shows(".past-game summary", "Not finished")
    phone.open("Players")
    state = phone.do("Come back: Ben")
    assert (state["paused"], state["scores"]) == (False, {"Ana": 0, "Ben": 40})


def test_a_name_and_a_total_are_corrected_during_a_break(daemon, phone):
    daemon.run("new casual Ana Ben Cy", "leave Ben")
    phone.open("Players")
    phone.tap("Ben On a break")
    phone.page.get_by_label("Total points", exact=True).fill("380")
    assert phone.do("Save: Total points")["absent"] == {"Ben": 380}
    phone.page.get_by_label("Name", exact=True).fill("Benny")
    assert phone.do("Save: Name")["absent"] == {"Benny": 380}
    assert phone.do("Come back")["scores"] == {"Ana": 0, "Benny": 380, "Cy": 0}


def test_a_leaver_who_is_typed_in_as_a_newcomer_sits_where_they_sat(daemon, phone):
    seats = daemon.run("new casual Ana Ben Cy")["state"]["seats"]
    daemon.run("leave Ben")
    phone.open("Players")
    phone.page.get_by_label("Name").fill("ben")
    assert phone.do("Join the game")["seats"] == seats


def test_past_games_mark_a_leaver_and_rank_the_winner_first(daemon, phone):
    daemon.run("new casual Ana Ben Cy --target 100 --house lowest-wins")
    daemon.run("points Ana 30", "points Cy 10", "leave Cy", "out Ana", "score Ben 120")
    phone.open("Past games")
    phone.tap(phone.page.get_by_text("Ana won"))
    expect(phone.page.locator(".past-game[open] li")).to_have_text(["Ana30", "Ben120", "Cyleft10"])


def test_past_games_do_not_wait_for_the_standings(daemon, make_phone):
    daemon.run("new casual Ana Ben --target 10", "out Ana", "score Ben 20")
    phone, asked, waiting = make_phone(daemon), [], []
    phone.page.on("request", lambda request: asked.append(request.url))
    phone.page.route("**/api/history?limit=0&*", lambda route: waiting.append(route))
    phone.join()
    assert [url for url in asked if "/api/history" in url] == []
    with phone.page.expect_request("**/api/history?limit=0&*"):
        phone.open("Past games")
    phone.shows(".past-game", "Ana won")
    assert "?limit=50&standings=0&" in next(url for url in asked if "/api/history" in url)
    waiting[0].continue_()
    phone.shows(".ranking", "Ana")


@pytest.mark.parametrize(("locale", "separator"), [("en-GB", ","), ("de-DE", ";"), ("fr-FR", ";")])
def test_the_csv_has_the_separator_of_the_phones_region(daemon, make_phone, locale, separator):
    daemon.run("new casual Ana Ben")
    phone = make_phone(daemon, locale=locale).join()
    phone.page.evaluate("location.hash = 'history'")
    with phone.page.expect_download() as download:
        phone.tap(phone.page.get_by_text("CSV"))
    lines = download.value.path().read_text("utf-8-sig").splitlines()
    assert [row["player"] for row in csv.DictReader(lines, delimiter=separator)] == ["Ana", "Ben"]


@pytest.mark.parametrize("players", [4, 6, 10])
def test_the_televisions_chart_can_be_read_from_a_sofa(daemon, make_phone, players):
    names = [f"Wilhelmina {letter}" for letter in "ABCDEFGHIJ"[:players]]
    daemon.run(join_words(["new", "casual", *names, "--target", "1000"]))
    for winner in (1, 2, 1):
        losers = [seat for seat in range(1, players + 1) if seat != winner]
        daemon.run(f"out {winner}", *(f"score {seat} 30" for seat in losers))
    television = make_phone(daemon, viewport=TELEVISION).join()
    television.open("TV view")
    expect(television.page.locator('[data-view="tv"] .chart')).to_be_visible()
    for size, least_px in ((TELEVISION, 24), ({"width": 1280, "height": 720}, 18)):
        television.page.set_viewport_size(size)
        side = television.page.locator(".side").bounding_box()
        labels = television.page.locator(".chart text").evaluate_all(CHART_LABELS)
        assert min(label["px"] for label in labels) >= least_px
        assert max(label["right"] for label in labels) <= side["x"] + side["width"]
        assert max(label["bottom"] for label in labels) <= side["y"] + side["height"]
