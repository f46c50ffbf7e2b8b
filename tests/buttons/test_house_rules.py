"""Choosing how to play, and playing any card game, with no phone."""


def test_a_child_is_made_gentle_and_stays_so_in_a_rematch_with_the_same_odds(sit_down):
    table, family = sit_down("new casual Ana Ben --odds wild")
    family.menu()
    family.choose("gentle hits")
    family.press(2)
    assert "Gentle hits for Ben." in family.wait_until_idle()
    family.menu()
    family.choose("A new game for")
    family.wait_until_idle()
    assert (table.undo.split()[0], table.gentle, table.odds) == ("new", {"Ben": 3}, "wild")


def test_house_rules_and_odds_are_chosen_aloud(sit_down):
    table, family = sit_down("new casual Ana Ben --house lowest-wins")
    family.menu()
    for words in ("Another game", "Casual", "on: First out", "Mild", "Start with these rules"):
        family.choose(words)
    family.wait_until_idle()
    assert (table.house, table.odds) == (["first-out"], "mild")


def test_the_dealer_is_chosen_deals_and_keeps_the_score(sit_down):
    table, family = sit_down("new casual Ana Ben")
    family.menu()
    family.choose("Another game")
    family.choose("Dealer")
    family.press(times=2)
    family.hold()
    family.wait_until_idle()
    family.lid("close")
    family.choose("Deal the cards")
    family.wait_until_idle()
    assert table.landed == {"Ana": 3, "Ben": 3}
    family.menu()
    family.choose("Take points off")
    family.press(2)
    family.count(12)
    assert "Ben loses 12 points." in family.wait_until_idle()
    family.lid("close")
    family.choose("Draw several")
    family.press(1)
    family.press()
    family.hold()
    family.wait_until_idle()
    assert (table.scores["Ben"], table.landed["Ana"]) == (-12, 5)
