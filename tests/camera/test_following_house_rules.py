"""The camera under house rules, and at a game whose cards it does not know."""

from launcher.cli.main import run
from tests.support.evening import Evening
from tests.support.packages import add_example, add_rule


def test_the_camera_asks_with_whom_a_seven_swaps_unless_it_is_the_last_card(table):
    game = Evening(table, "new extreme Ana Ben Cy --house seven-zero", "red 5")
    game.tap("count Cy 3", "count Ben 1")
    game.lay("red 7")
    assert "swap hands with whom?" in game.asking
    game.press("Cy")
    game.wait(5)
    assert game.hands == {"Ana": 3, "Ben": 1, "Cy": 6}
    game.lay("blue 7")
    assert game.went_out == "Ben"


def test_the_camera_asks_who_laid_a_twin_and_how_many_cards_went_under_it(table):
    game = Evening(table, "new extreme Ana Ben Cy --house jump-in", "red discard-all")
    game.tap("count Ana 1", "count Cy 3")
    game.lay("red discard-all")
    assert "Who played" in game.asking
    game.press("Cy")
    game.lay("red 3")
    game.wait(4)
    assert (game.plays, game.hands["Cy"], game.turn) == (["Cy red discard-all"], 1, "Ana")
    game.lay("red 1")
    assert game.went_out == "Ana"


def test_the_camera_leaves_the_dealer_alone(table):
    game = Evening(table, "new extreme Ana Ben")
    game.tap("new dealer Ana Ben")
    game.lay("red 5", "?")
    assert (game.undo, game.of_type("announced"), game.asking) == ("new dealer Ana Ben", [], None)


def test_the_dealer_has_no_cards_to_teach(home, capsys):
    assert run(["camera", "teach", "dealer", str(home)]) != 0
    assert "no cards" in capsys.readouterr().err


def test_only_the_hits_that_a_packages_rule_really_gives_are_announced(site, make_table):
    add_example(site)
    game = Evening(make_table(), "new extreme Ana Ben Cy --house snap", "red 5")

    game.lay("red 6")
    assert game.turn == "Ben"
    game.lay("red 6")
    assert ("Cy" in game.said, game.table.landed) == (True, {})
    game.wait(2)
    assert game.table.landed == {"Cy": 2}


def test_following_goes_on_after_a_packages_rule_has_failed(site, make_table):
    add_rule(site, "return 1 / 0")
    game = Evening(make_table(), "new extreme Ana Ben Cy --house odd", "red 5")

    game.lay("red 1", "red 2")

    assert game.plays == ["Ana red 1", "Ben red 2"]
