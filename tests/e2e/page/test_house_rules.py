"""A table's own way to play, chosen and played on the page."""

from playwright.sync_api import expect


def test_a_game_for_small_children_is_set_up_in_one_place(daemon, phone):
    phone.tap("New game")
    phone.add_players("R&B", "Ana & Ben")
    phone.tap(phone.page.get_by_text("Edition and house rules"))
    phone.choose("House rules", "Lowest wins")
    phone.choose("House rules", "First out wins")
    phone.choose("How hard are the hits?", "Mild")
    phone.choose("Who gets only small hits?", "Ben")
    phone.do("Deal by hand")
    phone.shows(".heading", "First out wins · Odds: Mild")
    expect(phone.page.get_by_label("Ben, gentle: 3 at most")).to_be_visible()
    assert list(daemon.state["hands"]) == ["R&B", "Ana", "Ben"]
    phone.open("Players")
    phone.tap(phone.page.locator(".roster").get_by_text("Ben"), "Most cards in a hit: one fewer")
    assert phone.do("Save: Most cards in a hit")["gentle"] == {"Ben": 2}
    assert phone.do(phone.page.get_by_text("Gentle", exact=True))["gentle"] == {}


def test_an_identical_card_asks_who_played_it_and_a_seven_with_whom(daemon, phone):
    daemon.run("new extreme Ana Ben Cy --house jump-in --house seven-zero", "start red 7")
    daemon.run("count Ben 2", "count Ana 1")
    phone.tap("red 7", phone.seat("Cy"))
    phone.shows(".question", "Swap hands with whom?")
    state = phone.do(phone.seat("Ben"))
    assert (state["hands"], state["turn"]) == ({"Ana": 1, "Ben": 6, "Cy": 2}, "Ana")
    assert phone.do("blue 7")["went_out"] == "Ana"


def test_any_card_game_is_dealt_drawn_and_scored(daemon, phone):
    phone.tap("New game")
    phone.choose("Game", "Dealer")
    phone.add_players("Ana", "Ben")
    phone.page.get_by_label("Cards each").fill("1")
    phone.do("Deal by hand")
    phone.do("Deal", "Yes, deal")
    phone.do(phone.seat("Ben"))
    assert phone.do("Draw several", phone.seat("Ana"), "3")["hands"] == {"Ana": 4, "Ben": 2}
    phone.tap("Points")
    phone.page.get_by_label("Points for Ben").fill("15")
    assert phone.do("Take off for Ben")["scores"] == {"Ana": 0, "Ben": -15}
    phone.open("Scores")
    phone.shows(".standings", "Ana0Ben-15")


def test_alcohol_free_madone_shows_no_drink(daemon, phone):
    daemon.run("new madone Ana Ben --house alcohol-free", "start blue 5")
    phone.do("blue Forfeit")
    phone.do("Take 1 forfeit Ben")
    for screen, shown in (
        ("Scores", "1 forfeit"),
        ("Rules", "a Forfeit"),
        ("Past games", "1 forfeit"),
    ):
        phone.open(screen)
        phone.shows(".sheet", shown)
        assert not any(word in phone.page.text_content(".sheet") for word in ("drink", "Shot"))
