"""The rulings on counts, numbered as in docs/rulings.md."""

import pytest

from launcher.commands.quoting import join_words, split_line

HALF_A_TURN = "turntable = { travel_deg = 180, gear_ratio = 1 }"
BUTTON_WIRING = 'machine.wiring = "button"'
SCOTLAND = "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"


def test_ruling_35_a_held_deal_counts_what_arrived_and_a_correct_count_changes_nothing(table):
    table.run("new extreme Ana Ben Cy", "sim tray 9", "deal")
    assert table.hands == {"Ana": 7, "Ben": 2, "Cy": 0}
    assert table.held_for == {"Ben": 5, "Cy": 7}
    table.run("count Ben 2", "count Cy 0", "sim tray 50", "resume")
    assert table.hands == table.landed == {"Ana": 7, "Ben": 7, "Cy": 7}


def test_ruling_35_a_hand_left_empty_by_a_skipped_deal_is_dealt_again(table):
    table.run("new extreme Ana Ben --first Ben", "sim tray 0", "deal", "resume --skip")
    table.run("start red 5")
    assert "holds no cards" in table.refuse("play red 1")
    table.run("sim tray 50", "deal")
    assert table.hands == table.landed == {"Ana": 7, "Ben": 7}


def test_ruling_35_undoing_a_deal_gives_back_what_arrived(table):
    table.run("new extreme Ana Ben", "sim tray 3", "deal")
    assert table.run("undo")["did"] == [{"do": "put-back", "player": "Ana", "cards": 3}]
    assert (table.hands, table.held) == ({"Ana": 7, "Ben": 7}, 0)


@pytest.mark.parametrize(
    ("game", "lines"),
    [
        ("casual", ["deal", "join Dee", "hit Ben"]),
        ("casual", ["join Dee", "sim press"]),
        ("extreme", ["join Dee", "start blue 1", "play blue 2"]),
        ("madone", ["start blue 1", "join Dee", "press"]),
    ],
)
def test_ruling_36_a_newcomer_stays_owed_a_deal_while_others_play(table, game, lines):
    table.run(f"new {game} Ana Ben Cy", *lines)
    assert (table.can["deal"], table.deal_to) == (True, ["Dee"])
    assert [step["player"] for step in table.run("deal")["did"]] == ["Dee", "Dee"]


@pytest.mark.parametrize(
    "lines",
    [
        ["play blue 2", "play blue 3"],
        ["play blue 2", "press"],
        ["play blue hit2"],
        ["play blue trade-hands --at Dee"],
        ["deal --to Dee"],
    ],
)
def test_ruling_36_a_newcomer_who_is_playing_has_a_hand(table, lines):
    table.run("new extreme Ana Ben --edition classic", "start blue 1", "join Dee --after Ana")
    table.run(*lines)
    assert table.deal_to == []
    assert "Dee has a hand" in table.refuse("deal --to Dee")


def test_ruling_36_the_prompt_says_who_is_left_to_deal_to(table):
    table.run("new extreme Ana Ben Cy", "deal --to Ben")
    assert table.prompt.startswith("Deal to Ana and Cy, then")


def test_ruling_37_the_seats_in_reach_are_served_first(make_table):
    table = make_table(HALF_A_TURN)
    result = table.run("new extreme Ana Ben Cy Dee --first Dee", "deal")
    assert result["unfinished"]
    assert table.landed == {"Ana": 7, "Ben": 7, "Cy": 7}
    assert (table.fault, table.held_for, table.by_hand) == ("out-of-reach", {"Dee": 7}, True)
    for line in ("resume", "press", "sim press"):
        assert "7 cards for Dee" in table.refuse(line)
    table.run("stop", "resume", "resume --by-hand")
    assert (table.hands["Dee"], table.fault, table.sim.thrown) == (7, None, 21)


def test_ruling_37_a_hit_out_of_reach_is_held_until_the_seat_can_be_reached(make_table, home):
    table = make_table(HALF_A_TURN, journal=home / "journal")
    table.run("new casual Ana Ben Cy Dee", "sim press Dee")
    assert (table.fault, table.sim.thrown) == ("out-of-reach", 0)
    table.close()
    table = make_table(journal=home / "journal")
    table.run("resume")
    assert table.landed == {"Dee": 2}


def test_ruling_38_no_button_hits_the_player_who_is_out(table):
    table.run("new casual Ana Ben Cy", "hit Ana", "out Ana", "wait 3")
    assert not table.can["press"]
    for line in ("press", "sim press", "sim press Ana"):
        assert "Ana is out" in table.refuse(line)
    table.run("aim Ben", "sim press")
    assert table.landed == {"Ana": 2, "Ben": 2}


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("Ana, Ben, and Cy", ["Ana", "Ben", "Cy"]),
        ("Ana&Ben AND Cy , Dee & Eli", ["Ana", "Ben", "Cy", "Dee", "Eli"]),
        ('"Ana and Ben", Andy', ["Ana and Ben", "Andy"]),
        (f"Ana{SCOTLAND} \u202aBen\u202c \u2068Cy\u2069", [f"Ana{SCOTLAND}", "Ben", "Cy"]),
    ],
)
def test_ruling_39_names_are_read_as_people_list_them(table, typed, names):
    table.run(f"new extreme {typed}")
    assert list(table.hands) == names


def test_cards_held_for_an_exact_draw_are_drawn_by_hand_on_button_wiring(make_table, home):
    table = make_table(journal=home / "journal")
    table.run("new madone Ana Ben", "start blue 1", "play blue take2", "sim jam", "press")
    table.close()
    table = make_table(BUTTON_WIRING, journal=home / "journal")
    assert "2 cards for Ben" in table.refuse("press")
    table.run("resume --by-hand", "sim press", "resume --by-hand")
    assert (table.hands, table.sim.thrown) == ({"Ana": 8, "Ben": 10}, 0)


def test_a_held_press_of_the_toy_becomes_a_hit_on_other_wiring(make_table, home):
    table = make_table(BUTTON_WIRING, journal=home / "journal")
    table.run("new casual Ana Ben", "stop", "hit Ben")
    table.close()
    table = make_table(odds=5, journal=home / "journal")
    table.run("resume")
    assert table.landed == {"Ben": 5}


def test_fire_with_no_options_throws_where_the_launcher_faces(table):
    table.run("new extreme Ana Ben Cy", "start red 5", "wait 3", "play red 1")
    assert table.facing == "Ben"
    table.run("fire")
    assert (table.landed, table.facing) == ({"Ben": 2}, "Ben")


def test_fired_cards_count_towards_a_reload_and_undo_does_not_return_them(table):
    table.run("new extreme Ana Ben", "start red 5", "play red 1", "fire --cards 90", "undo")
    assert table.reload
    assert table.run("reload")["say"] == ["90 cards back in the tray."]
    assert not table.reload


@pytest.mark.parametrize("game", ["casual", "extreme"])
def test_a_deal_while_scoring_says_to_score(table, game):
    out = ["out Ana"] if game == "casual" else ["start red 5", "play red 1"]
    table.run(f"new {game} Ana Ben Cy --cards 1", *out)
    assert "score the hands" in table.refuse("deal")


@pytest.mark.parametrize("points", ["-- -5", "-- 7 -5", "\u22125", "-- 5,-5", "-- - 5"])
def test_points_with_a_minus_are_refused(table, points):
    table.run("new casual Ana Ben", "out Ana")
    assert "minus" in table.refuse(f"score Ben {points}")


def test_a_line_is_kept_as_it_could_be_typed_again(table):
    line = """new casual "Ana Maria" O'Brien"""
    assert table.run(line)["state"]["undo"] == line
    assert table.run("sim press 1")["state"]["undo"] == 'press --by "Ana Maria"'


@pytest.mark.parametrize(
    "word", ["", "#1", "'a", 'a"b', "a\\", "\u201cx y\u201d", "it\u2019s", "\u2018"]
)
def test_any_word_survives_being_joined_and_split(word):
    assert split_line(join_words([word, word])) == [word, word]
