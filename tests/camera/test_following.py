"""What people do at the pile in UNO Extreme, and what the table makes of it."""

import pytest

from launcher.camera.sightings import Arriving, Blind, Clarified, Laid, Returned, Seeing, Settled
from tests.support.evening import Evening

NEW = "new extreme Ana Ben Cy"


@pytest.fixture
def game(table):
    return Evening(table, NEW, "red 5")


def test_the_start_card_and_each_play_are_confirmed_by_a_sound(game):
    game.lay("red 7", "red 7", "wild", "blue 1")
    assert game.plays == ["Ana red 7", "Ben red 7", "Cy wild", "Ana blue 1"]
    assert [event["effect"] for event in game.of_type("announced")] == ["tick"] * 5
    assert game.of_type("asked") == []


def test_a_name_is_sent_as_it_is(table):
    game = Evening(table, 'new extreme "Mary Ann" "O\'Neil #1" a=b', "red 5")
    game.lay("extreme-hit")
    game.press("2")
    game.wait(4)
    assert table.landed == {"O'Neil #1": 4}


def test_a_card_that_cannot_start_is_named_and_the_next_one_starts(table):
    game = Evening(table, NEW, "extreme-hit")
    assert "Extreme Hit cannot start" in game.said
    game.lay("wild")
    assert (game.card_on_top, game.color, game.turn) == ("wild", None, "Ana")


@pytest.mark.parametrize(
    ("cards", "victim"), [(["red hit2"], "Ana"), (["red 5", "red hit2"], "Ben")]
)
def test_a_card_that_throws_is_announced_and_the_launcher_turns_meanwhile(table, cards, victim):
    game = Evening(table, NEW)
    game.lay(*cards)
    game.wait(0.6)
    assert (game.said, game.facing, table.landed) == (f"Red Hit 2, for {victim}.", victim, {})
    game.wait(0.6)
    assert table.landed == {victim: 4}


def test_ruling_67_taking_the_card_back_cancels_its_penalty(game, table):
    game.lay("red hit2")
    game.wait(0.4)
    game.see(Arriving())
    game.wait(2)  # Nothing is thrown while a hand is over the pile.
    game.take_back()
    game.wait(10)
    assert (game.plays, table.landed, game.turn, game.facing) == ([], {}, "Ana", "Ana")


def test_a_hand_that_leaves_the_card_there_only_delays_its_penalty(game, table):
    game.lay("red hit2")
    game.see(Arriving())
    game.wait(2)
    game.see(Settled())
    assert table.landed == {"Ben": 4}


@pytest.mark.parametrize(
    "line", ["sim press Ben --hold 1.2", "sim press --hold 1.2", "push-button Ben"]
)
def test_ruling_67_no_button_cancels_a_penalty(game, table, line):
    game.lay("red hit2")
    table.send(line)
    game.wait(2)
    assert (game.plays, table.landed, game.turn) == (["Ana red hit2"], {"Ben": 4}, "Cy")


def test_a_hit_2_that_only_stacks_is_not_held_up(table):
    game = Evening(table, f"{NEW} --house stack-hits", "red 5")
    game.lay("red hit2", "blue hit2")
    assert game.owes == {"player": "Cy", "hits": 4}


def test_an_extreme_hit_asks_for_its_victim_and_cards_laid_meanwhile_wait(game, table):
    game.lay("extreme-hit", "blue 3", "blue 4")
    assert [option["value"] for option in game.question["options"]] == ["Ben", "Cy"]
    game.press("Cy")
    assert "Extreme Hit, for Cy." in [event["text"] for event in game.of_type("announced")]
    game.wait(4)
    assert table.landed == {"Cy": 4}
    assert game.plays == ["Ana extreme-hit", "Cy blue 3", "Ana blue 4"]


def test_between_two_players_nobody_is_asked_for_the_victim(table):
    game = Evening(table, "new extreme Ana Ben", "red 5")
    game.lay("extreme-hit")
    assert (game.asking, game.said) == (None, "Extreme Hit, for Ben.")


def test_a_card_laid_during_a_throw_is_played_after_it(game, table):
    pressing = table.begin("press")
    game.followed.wait(0.05)
    assert game.busy
    game.lay("red 7")
    table.finish(pressing)
    game.wait()
    assert game.plays == ["Ben red 7"]


def test_a_card_laid_while_cards_are_held_is_played_after_them(game):
    game.tap("sim tray 0", "press")
    game.lay("red 7")
    assert (game.held, game.plays) == (2, [])
    game.tap("sim tray 50", "resume")
    assert game.plays == ["Ben red 7"]


def test_a_card_laid_while_hits_are_owed_is_played_after_them(table):
    game = Evening(table, f"{NEW} --house press-penalties", "red 5")
    game.lay("red hit2", "red 7")
    game.tap("press", "press")
    assert game.plays == ["Ana red hit2", "Cy red 7"]


def test_a_penalty_waits_for_the_menu_or_any_other_question(game, table):
    game.tap("ask yes-no camera.play.slowest")
    game.lay("red hit2", "red 1")
    game.wait(5)
    assert table.landed == {}
    game.tap("answer no")
    assert (table.landed, game.plays) == ({"Ben": 4}, ["Ana red hit2", "Cy red 1"])


def test_a_question_waits_for_somebody_elses(game):
    game.tap("ask yes-no camera.play.slowest")
    game.lay("extreme-hit")
    game.tap("answer no")
    assert "Extreme Hit" in game.asking


def test_a_misfit_is_named_and_taking_it_back_is_no_play(game):
    game.lay("blue 7")
    assert game.said == "Blue 7 does not fit. Take it back."
    game.take_back()
    game.lay("red 7")
    assert (game.plays, game.of_type("asked")) == (["Ana red 7"], [])


def test_a_card_that_fits_on_top_of_a_misfit_is_announced_first(game):
    game.lay("blue 7", "blue 5")
    assert (game.said, game.plays) == ("Ana plays blue 5.", [])
    game.wait(4)
    assert game.plays == ["Ana blue 5"]


def test_taking_back_two_cards_together_undoes_both(game):
    before = game.card_on_top, game.turn
    game.lay("red 1", "red 2")
    assert game.card_on_top == "red 2"
    game.take_back(2)
    assert (game.card_on_top, game.turn) == before


def test_taking_back_the_latest_play_undoes_it(game):
    game.lay("red 7")
    game.take_back()
    assert (game.card_on_top, game.turn, game.hands["Ana"]) == ("red 5", "Ana", 7)
    game.lay("red 8")
    assert (game.card_on_top, game.turn) == ("red 8", "Ben")


@pytest.mark.parametrize(("card", "then"), [("red hit2", "wait 0"), ("red 7", "press")])
def test_a_card_that_threw_or_was_followed_stays_played_and_goes_back(game, card, then):
    game.lay(card)
    game.wait(4)
    game.tap(then)
    game.take_back()
    assert "Put it back" in game.said
    game.lay(card)
    game.wait(4)
    assert (game.plays, game.of_type("undone")) == ([f"Ana {card}"], [])


def test_an_unsure_card_is_asked_about_and_learnt(game):
    game.lay("red 6/red 9")
    assert [o["text"] for o in game.question["options"]] == ["Red 6", "Red 9", "None of these"]
    game.press(), game.press(hold=True)
    game.wait(4)
    assert (game.plays, game.lessons) == (["Ana red 9"], ["red 9"])


@pytest.mark.parametrize("line", ['answer "red 9"', "play red 9"])
def test_a_phone_answers_for_an_unsure_card(game, line):
    game.lay("red 6/red 9")
    game.tap(line)
    assert (game.plays, game.lessons, game.asking) == (["Ana red 9"], ["red 9"], None)


def test_a_full_deck_does_not_stop_the_game(game, mocker):
    mocker.patch("launcher.camera.deck.MOST_LESSONS", 0)
    game.lay("red 6/red 9")
    game.tap('answer "red 9"')
    assert (game.plays, game.lessons) == (["Ana red 9"], [])


@pytest.mark.parametrize(("seen", "seconds"), [("red 6/red 9", 0), ("red 6/red 9", 99), ("?", 0)])
def test_an_unsure_card_is_never_guessed_and_showing_it_again_answers(game, seen, seconds):
    game.lay(seen)
    game.wait(seconds)
    assert game.plays == game.lessons == []
    game.see(Clarified(game.reading("red 9")))
    assert (game.plays, game.asking) == (["Ana red 9"], None)


@pytest.mark.parametrize("order", ["tap, lay", "lay, tap"])
@pytest.mark.parametrize("card", ["red 7", "red hit2"])
@pytest.mark.parametrize("seconds_apart", [0, 5])
def test_a_card_both_tapped_and_seen_is_played_once(game, order, card, seconds_apart):
    for step in order.split(", "):
        game.tap(f"play {card}") if step == "tap" else game.lay(card)
        game.wait(seconds_apart)
    game.wait(5)
    assert game.plays == [f"Ana {card}"]
    game.lay(card)
    game.wait(5)
    assert len(game.plays) == 2


def test_a_tap_that_the_follower_has_yet_to_hear_of_is_not_repeated(table):
    game = Evening(table, "new extreme Ana Ben", "red 5")
    table.run("play red skip")  # This makes it Ana's turn again.
    game.followed.follower.see(Laid(game.reading("red skip")))
    game.wait()
    assert game.plays == ["Ana red skip"]


def test_after_a_tapped_card_that_never_came_the_next_is_announced_first(game):
    game.tap("play red 7")
    game.lay("red 8")
    assert (game.said, game.plays) == ("Ben plays red 8.", ["Ana red 7"])


@pytest.mark.parametrize("card", ["red 7", "red 5"])
def test_after_an_undo_the_card_comes_off_and_nothing_more_is_undone(game, card):
    game.lay(card)
    game.tap("undo")
    game.take_back()
    game.lay(card)
    assert (game.turn, len(game.of_type("undone")), game.of_type("asked")) == ("Ben", 1, [])


def test_after_a_tap_is_undone_its_card_is_a_play_again(game):
    game.tap("play red 7", "undo")
    game.lay("red 7")
    assert (game.card_on_top, game.turn) == ("red 7", "Ben")


def test_undoing_a_press_leaves_the_pile_alone(game):
    game.tap("press", "undo")
    game.lay("red 7")
    assert game.plays == ["Ana red 7"]


def test_after_set_a_misfit_is_the_top_card(game):
    game.lay("blue 7")
    game.tap('set --top "blue 7" --turn Cy')
    game.lay("blue 8")
    assert game.plays == ["Cy blue 8"]


@pytest.mark.parametrize("first", ["blue 7", "?"])
def test_when_play_goes_on_without_it_it_says_so_and_recovers(game, first):
    game.lay(first, "blue 8", "blue 9")
    assert "I have lost track of the game. Blue 9 is on top." in game.asking
    game.press("Cy")
    game.wait(4)
    game.lay("blue 1")
    assert (game.plays, game.in_doubt) == (["Cy blue 1"], ["Ana", "Ben", "Cy"])


def test_after_being_blind_it_goes_on_from_what_phones_entered(game):
    game.see(Blind("dark"))
    game.tap("play red 7", "play blue 7")
    game.see(Seeing(game.reading("blue 7")))
    game.lay("blue 7")
    assert (game.plays[2:], game.of_type("asked")) == (["Cy blue 7"], [])


def test_after_being_blind_another_top_card_throws_nothing(game, table):
    game.see(Seeing(game.reading("red hit2")))
    game.tap("answer Cy")
    assert (game.card_on_top, game.turn, table.landed) == ("red hit2", "Cy", {})


def test_after_missed_events_it_looks_at_the_pile(game):
    game.on_top = "green 2"
    game.followed.follower.hear("behind", {})
    game.wait(4)
    assert "Green 2 is on top" in game.asking


@pytest.mark.parametrize("back", [Returned, Laid])
@pytest.mark.parametrize(("lid", "reloads"), [(["sim lid open", "sim lid close"], [2]), ([], [])])
def test_lifting_the_pile_is_no_play_and_with_the_lid_it_is_a_reload(game, back, lid, reloads):
    game.lay("red 6", "red 7")
    game.lift()
    game.see(back(game.reading("red 7")))
    game.tap(*lid)
    game.lay("red 8")
    assert [event["cards"] for event in game.of_type("reloaded")] == reloads
    assert game.plays == ["Ana red 6", "Ben red 7", "Cy red 8"]


@pytest.mark.parametrize("new", ["new casual Ana Ben", "new free"])
def test_casual_and_free_play_ignore_the_cards(game, new):
    game.tap(new)
    heard = len(game.events)
    game.lay("red hit2", "?", "blue 6/blue 9")
    game.take_back()
    game.lift()
    game.wait(5)
    assert game.events[heard:] == []


@pytest.mark.parametrize("seat", ["", "Ben"])
@pytest.mark.parametrize("after_s", [0, 0.4, 1])
def test_a_victim_who_presses_out_of_habit_gets_their_two_hits(game, table, seat, after_s):
    game.lay("red hit2")
    game.wait(after_s)
    for _ in range(2):
        game.press(seat)
        game.followed.wait(0.8)
    game.wait(5)
    assert (game.plays, table.landed, game.turn) == (["Ana red hit2"], {"Ben": 4}, "Cy")


def test_pressing_on_and_on_does_not_hold_up_the_throw(game):
    game.lay("red hit2")
    for _ in range(12):
        game.press()
        game.followed.wait(0.4)
    assert game.plays == ["Ana red hit2"]


@pytest.mark.parametrize("seen", ["?", "red 1/red 4"])
def test_a_tapped_card_that_had_to_be_shown_again_is_played_once(game, seen):
    game.tap("play red 7")
    game.lay(seen)
    game.see(Clarified(game.reading("red 7")))
    game.wait(5)
    assert game.plays == ["Ana red 7"]


@pytest.mark.parametrize("slip", ["?", "blue 1", "red 8"])
def test_a_tapped_card_that_comes_after_a_slip_is_played_once(game, slip):
    game.tap("play red 7")
    game.lay(slip)
    game.take_back()
    game.lay("red 7")
    game.wait(5)
    assert game.plays == ["Ana red 7"]


def test_a_card_picked_up_and_put_back_while_cards_are_held_is_played_once(game, table):
    game.tap("sim tray 1")
    game.lay("red hit2")
    game.wait(20)
    assert game.held
    game.take_back()
    game.lay("red hit2")
    game.tap("sim tray 50", "resume")
    game.wait(5)
    assert (game.plays, table.landed) == (["Ana red hit2"], {"Ben": 4})


def test_a_card_swapped_while_cards_are_held_is_announced_and_its_twin_is_not_lost(game):
    game.lay("red 7")
    game.tap("sim tray 0", "press")
    game.take_back()
    game.lay("red 8")
    game.tap("sim tray 50", "resume")
    assert game.said == "Cy plays red 8."
    game.wait(4)
    game.lay("red 7")
    assert game.plays == ["Ana red 7", "Cy red 8", "Ana red 7"]


def test_looking_beneath_two_cards_and_putting_them_back_plays_neither_again(game):
    game.lay("red 7", "red hit2")
    game.wait(5)
    game.take_back(), game.take_back()
    game.lay("red 7", "red hit2")
    game.wait(9)
    assert game.plays == ["Ana red 7", "Ben red hit2"]


@pytest.mark.parametrize("correction", ["undo", 'set --top "red 5" --turn Ana'])
def test_a_tap_that_is_corrected_during_a_slip_is_expected_no_more(game, correction):
    game.tap("play red 7")
    game.lay("blue 1")
    game.tap(correction)
    game.take_back()
    game.lay("red 7")
    game.wait(5)
    assert (game.card_on_top, game.turn) == ("red 7", "Ben")
