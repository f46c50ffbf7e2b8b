"""UNO Extreme, its editions and casual play, numbered as in docs/rulings.md."""

import pytest

from tests.support.table import hits

FOUR = "new extreme Ana Ben Cy Dee"


def test_extreme_hit_turns_to_the_victim_and_fires_twice(table):
    result = table.run(FOUR, "start red 5", "play extreme-hit --color blue --at Dee")
    assert result["did"] == [
        {"do": "aim", "player": "Dee"},
        {"do": "hit", "player": "Dee", "cards": 2},
        {"do": "hit", "player": "Dee", "cards": 2},
    ]
    assert table.landed == {"Dee": 4}


def test_a_refusal_says_why_in_a_players_words(table):
    table.run(FOUR, "start red 5")
    assert table.refuse("play blue 9") == (
        "Blue 9 does not go on red 5: play a red, a 5 or a wild, or press"
    )
    table.run("play wild green")
    assert table.refuse("play blue skip") == (
        "Blue Skip does not go on Wild called green: play a green or a wild, or press"
    )


@pytest.mark.parametrize("odds", [0, 3])
def test_ruling_10_a_press_ends_the_turn_whatever_comes_out(make_table, odds):
    table = make_table(odds=odds)
    table.run(FOUR, "start red 5", "press")
    assert (table.turn, table.hands["Ana"]) == ("Ben", 7 + odds)


def test_ruling_11_pressed_penalties_are_paid_in_the_order_incurred(table):
    table.run(f"{FOUR} --cards 2 --house press-penalties", "start red 5")
    table.run("play extreme-hit --color red --at Dee", "catch Ana")
    table.refuse("play red 1")
    table.refuse("press --by Ana")
    assert [hits(table.run("press")) for _ in range(4)] == [["Dee"], ["Dee"], ["Ana"], ["Ana"]]
    assert (table.owes, table.turn) == (None, "Cy")


def test_ruling_12_symbols_match_and_hit_2_does_not_stack(table):
    table.run(FOUR, "start red discard-all", "play blue discard-all", "play blue hit2")
    assert hits(table.run("play green hit2")) == ["Ana", "Ana"]


@pytest.mark.parametrize(
    ("new", "turn"),
    [(FOUR, "Cy"), ("new extreme Ana Ben", "Ana"), (f"{FOUR} --house next-after-extreme", "Ben")],
)
def test_ruling_13_who_plays_after_an_extreme_hit(table, new, turn):
    table.run(new, "start red 5", "play extreme-hit --color red --at Ben")
    assert table.turn == turn


@pytest.mark.parametrize("house", ["", "--house stack-hits"])
def test_ruling_14_going_out_on_a_hit_still_fires(table, house):
    table.run(f"{FOUR} --cards 1 {house}", "start red 5", "play red hit2")
    assert (table.phase, table.hands["Ben"]) == ("score", 5)


def test_ruling_14_a_hand_that_still_owes_hits_cannot_be_scored(table):
    table.run("new extreme Ana Ben --cards 1 --house press-penalties", "start red 5", "play red +2")
    table.refuse("score Ben 5")
    table.run("press", "press", "score Ben 5")
    assert table.scores == {"Ana": 5, "Ben": 0}


def test_ruling_15_going_out_with_discard_all_needs_no_call(table):
    table.run(f"{FOUR} --cards 3", "start red 5")
    table.refuse("play red discard-all --with 3")
    table.refuse("play red 1 --with 1")
    table.run("play red discard-all --with 2")
    assert (table.phase, table.catchable, table.landed) == ("score", None, {})


def test_ruling_16_start_cards(table):
    table.run("new extreme Ana Ben")
    assert "turn up another" in table.refuse("start extreme-hit --color red")
    table.refuse("start wild")
    table.run("start red reverse")
    assert (table.turn, table.direction) == ("Ben", "right")


def test_ruling_17_scoring_replaces_passes_the_deal_and_turns_play_left(table):
    table.run("new extreme Ana Ben Cy --cards 1", "start red 5", "play red reverse")
    table.run("score Ben 99", "score Ben 1", "score Cy discard all", "start red 5")
    assert (table.scores["Ana"], table.turn, table.direction) == (31, "Ben", "left")


def test_a_target_other_than_500(table):
    table.run("new casual Ana Ben --target 50", "out Ben", "score Ana wild")
    assert (table.phase, table.winner) == ("over", "Ben")


def test_ruling_31_lowest_wins_and_a_tie_plays_on(table):
    table.run("new casual Ana Ben Cy --house lowest-wins --target 100")
    table.run("out Ana", "score Ben 0", "score Cy 120")
    assert (table.phase, table.scores) == ("play", {"Ana": 0, "Ben": 0, "Cy": 120})
    table.run("out Cy", "score Ana 3", "score Ben 2")
    assert table.winner == "Ben"


def test_ruling_32_stacked_hits_go_to_whoever_presses(table):
    table.run(f"{FOUR} --house stack-hits --edition modern", "start red 5", "play red hit2")
    table.refuse("play red 1")
    table.run("play hit4 --color blue")
    assert table.owes == {"player": "Cy", "hits": 6}
    assert hits(table.run("press")) == ["Cy"] * 6
    assert table.turn == "Dee"


def test_ruling_32_stacked_hits_can_be_pressed_one_by_one(table):
    table.run(f"{FOUR} --house stack-hits --house press-penalties", "start red 5", "play red hit2")
    assert hits(table.run("press")) == ["Ben"]
    table.refuse("play blue hit2")
    assert table.owes == {"player": "Ben", "hits": 1}


def test_ruling_33_trade_hands_swaps_and_is_never_the_last_card(table):
    table.run(f"{FOUR} --edition classic --cards 2", "start red 5", "count Cy 9")
    table.run("play red trade-hands --at Cy")
    assert (table.hands["Ana"], table.hands["Cy"], table.catchable) == (9, 1, None)
    table.run("play red 1")
    assert "last card" in table.refuse("play red trade-hands --at Ana")


def test_all_hit_starts_on_the_left_whatever_the_direction(table):
    table.run(f"{FOUR} --edition classic", "start red reverse")
    assert hits(table.run("play all-hit --color red")) == ["Ana", "Ben", "Cy"]
    assert table.turn == "Cy"


@pytest.mark.parametrize(("odds", "count"), [(0, 20), (3, 1)])
@pytest.mark.parametrize("house", ["", "--house press-penalties"])
def test_ruling_34_hit_fire_ends_with_cards_or_at_its_limit(make_table, odds, count, house):
    table = make_table(odds=odds)
    hit = hits(table.run(f"{FOUR} --edition classic {house}", "start red 5", "play hit-fire red"))
    while table.owes:
        hit += hits(table.run("press"))
    assert (hit, table.turn) == (["Ben"] * count, "Cy")


def test_ruling_34_hit_fire_on_an_empty_tray_is_a_fault(table):
    table.run(f"{FOUR} --edition classic", "start red 5", "sim tray 0", "play hit-fire red")
    assert (table.fault, table.held) == ("no-cards", 2)


@pytest.mark.parametrize(
    ("card", "hit", "turn"),
    [
        ("hit4", ["Ben"] * 4, "Cy"),
        ("attack-attack --at Cy", ["Cy"] * 2, "Dee"),
        ("custom", [], "Ben"),
    ],
)
def test_the_modern_cards(table, card, hit, turn):
    table.run(FOUR, "start red 5")
    table.refuse(f"play {card} --color red")
    table.run(f"{FOUR} --edition modern", "start red 5")
    assert (hits(table.run(f"play {card} --color red")), table.turn) == (hit, turn)


def test_ruling_29_casual_play_needs_only_the_buttons(table):
    table.run("new casual Ana Ben Cy", "sim press Cy", "sim press", "sim press 2")
    assert (table.landed, table.turn, table.top) == ({"Ben": 2, "Cy": 4}, None, None)
    table.refuse("play red 5")


def test_ruling_29_a_hit_2_that_went_out_can_be_entered_after_the_out(table):
    table.run("new casual Ana Ben", "out Ana", "hit Ben --times 2", "score Ben 30")
    assert (table.landed, table.phase, table.scores["Ana"]) == ({"Ben": 4}, "play", 30)


def test_in_a_refereed_game_a_seats_button_is_that_players_press(table):
    table.run(FOUR, "start red 5")
    (refused,) = table.run("sim press Ben")["events"]
    assert (refused["text"], table.sim.thrown) == ("It is Ana's turn, not Ben's", 0)
    assert hits(table.run("sim press Ana")) == ["Ana"]


def test_ruling_3_a_call_outlasts_somebody_elses_pressed_penalty(table):
    table.run("new extreme Ana Ben Cy --house press-penalties --cards 2", "start red 5")
    table.run("play red hit2 --uno", "uno Cy", "press", "press", "play red 4")
    assert table.catchable is None


def test_ruling_31_losers_keep_their_points_though_whoever_went_out_has_left(table):
    table.run("new casual Ana Ben Cy --house lowest-wins", "out Ana", "score Ben 75", "leave Ana")
    table.run("score Cy 5")
    assert table.scores == {"Ben": 75, "Cy": 5}


def test_ruling_9_in_casual_play_a_deal_is_for_the_newcomer_alone(table):
    table.run("new casual Ana Ben", "hit Ana", "join Cy", "deal")
    assert table.landed == {"Ana": 2, "Cy": 7}


def test_new_free_makes_the_button_a_toy_again(make_table, home):
    table = make_table(journal=home / "journal.sqlite")
    table.run("new casual Ana Ben --target 5", "out Ana", "score Ben 9", "new free", "sim press")
    assert (table.game, table.sim.thrown) == ("free", 2)
    table.close()
    table = make_table(journal=home / "journal.sqlite")
    assert table.game == "free"
    assert table.run("undo --yes")["state"]["winner"] == "Ana"
