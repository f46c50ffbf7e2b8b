"""House rules, gentle hits, a game's own odds and the dealer, beside the older rules."""

import json
import re

import pytest

from rules.explain import explain
from rules.games import find_rulebook
from rules.odds import PRESETS
from rules.wording import Translator, languages
from tests.support.table import hits

PILES = pytest.mark.parametrize("game", ["extreme", "madone"])


def begin(table, rules, game="extreme", players="Ana Ben Cy", start="blue 5"):
    house = "".join(f" --house {rule}" for rule in rules.split())
    table.run(f"new {game} {players}{house}", f"start {start}")


def types(result):
    return [event["type"] for event in result["events"]]


def thrown(result, kind="hit"):
    return [step["cards"] for step in result["did"] if step["do"] == kind]


def dealt(result):
    return " ".join(step["player"] for step in result["did"] if step["do"] == "throw")


def test_ruling_46_the_first_out_wins_and_undo_reopens_the_game(table):
    begin(table, "first-out")
    table.run("count Ana 3", "play blue discard-all --with 2")
    assert (table.phase, table.winner, table.target, table.tally) == ("over", "Ana", None, None)
    assert "keeps no score" in table.refuse("points Ben 20")
    table.run("undo")
    assert (table.phase, table.winner, table.turn) == ("play", None, "Ana")


@pytest.mark.parametrize("option", ["--target 100", "--house lowest-wins"])
def test_ruling_51_first_out_refuses_a_target_and_lowest_wins(table, option):
    assert "nothing is scored" in table.refuse(f"new casual Ana Ben --house first-out {option}")


@pytest.mark.parametrize("rules", ["", "press-penalties", "stack-hits press-penalties"])
def test_ruling_51_a_winning_hit_card_fires_at_once(table, rules):
    begin(table, f"first-out {rules}")
    assert hits(table.run("count Ana 1", "play blue hit2")) == ["Ben", "Ben"]
    assert (table.winner, table.owes) == ("Ana", None)


@PILES
def test_ruling_47_a_seven_swaps_and_leaves_nobody_to_catch(table, game):
    begin(table, "seven-zero", game)
    table.run("count Ana 2", "count Cy 1")
    assert "Ben or Cy" in table.refuse("play blue 7")
    table.refuse("play blue 7 --at Ana")
    table.run("play blue 7 --at Cy")
    assert (table.hands["Ana"], table.hands["Cy"], table.can["catch"]) == (1, 1, [])


@PILES
def test_ruling_47_a_zero_passes_hands_the_way_play_goes(table, game):
    begin(table, "seven-zero", game)
    table.run("count Ana 3", "count Ben 5", "count Cy 9", "set --direction right", "play blue 0")
    assert (table.hands, table.turn) == ({"Ana": 5, "Ben": 9, "Cy": 2}, "Cy")
    table.run("undo")
    assert table.give_back == {"Cy": "Ana", "Ana": "Ben", "Ben": "Cy"}


@PILES
@pytest.mark.parametrize("card", ["blue 7", "blue 7 --at Ben", "blue 0"])
def test_ruling_47_neither_acts_as_a_start_card_or_a_last_card(table, game, card):
    begin(table, "seven-zero", game, start=card.partition(" --")[0])
    assert "hands-passed" not in types(table.run("count Ana 1", f"play {card}"))
    assert "Ana" in (table.went_out, table.winner)


def test_without_seven_zero_a_seven_picks_nobody(table):
    begin(table, "")
    table.refuse("play blue 7 --at Cy")
    assert "hands-passed" not in types(table.run("play blue 0"))


def test_ruling_52_a_seven_on_top_of_a_discard_swaps_what_is_left(table):
    begin(table, "seven-zero", "madone")
    table.run("play blue roll", "roll pink", "play pink 7 --with 2 --at Ben")
    assert table.hands == {"Ana": 8, "Ben": 4, "Cy": 8}


def test_ruling_52_receiving_an_empty_hand_is_not_going_out(table):
    table.run("new extreme Ana Ben --house seven-zero", "count Ben 0", "start blue 5")
    table.run("play blue 7 --at Ben")
    assert (table.phase, table.deal_to) == ("play", ["Ana"])


def test_ruling_52_a_swapped_hand_stays_uncertain_and_nobody_can_be_caught(make_table):
    table = make_table("pins.seats = []")
    begin(table, "seven-zero")
    table.run("play blue discard-all --seen", "play blue 7 --at Ana --seen")
    assert (table.in_doubt, table.can["catch"]) == (["Ben"], [])
    table.run("play blue 1 --seen", "catch Cy")


def test_ruling_52_a_zero_from_an_uncertain_hand_may_have_been_its_last(table):
    begin(table, "seven-zero", players="Ana Ben")
    table.run("play blue discard-all --seen", "press", "play blue 0 --seen", "out Ana")
    assert table.went_out == "Ana"


@PILES
def test_ruling_48_an_identical_card_jumps_in_and_play_goes_on_from_there(table, game):
    begin(table, "jump-in", game, "Ana Ben Cy Dee")
    assert table.can["jump_in"] == ["Ben", "Cy", "Dee"]
    assert "identical" in table.refuse("play green 5 --by Cy")
    result = table.run("play blue 5 --by Cy")
    assert (types(result)[:2], table.turn) == (["jumped-in", "played"], "Dee")
    assert table.undo_text == "Cy's blue 5"
    table.run("undo")
    assert table.turn == "Ana"


@pytest.mark.parametrize(
    ("game", "rules", "card"),
    [
        ("extreme", "", "wild --color red"),
        ("extreme", "stack-hits", "blue hit2"),
        ("extreme", "press-penalties", "blue hit2"),
        ("madone", "", "blue take2"),
        ("madone", "", "blue shot"),
        ("madone", "", "blue roll"),
    ],
)
def test_ruling_48_nobody_jumps_in_on_a_wild_or_while_something_is_owed(table, game, rules, card):
    begin(table, f"jump-in {rules}", game, "Ana Ben Cy Dee")
    table.run(f"play {card}")
    assert table.can["jump_in"] == []
    table.refuse(f"play {card} --by Dee")


def test_ruling_48_nobody_jumps_in_while_cards_are_held(table):
    begin(table, "jump-in")
    table.run("sim jam", "press")
    table.refuse("play blue 5 --by Cy")
    table.run("sim clear", "resume", "play blue 5 --by Cy")


def test_ruling_53_a_jump_is_a_play_like_any_other_for_the_call_and_for_going_out(table):
    begin(table, "jump-in", players="Ana Ben Cy Dee")
    table.run("count Ana 2", "count Dee 2", "play blue 6", "play blue 6 --by Dee")
    assert table.can["catch"] == ["Dee"]
    table.run("play blue 6 --by Dee")
    assert table.went_out == "Dee"


def test_ruling_53_with_two_players_jumping_in_on_a_skip_takes_the_extra_turn(table):
    begin(table, "jump-in", players="Ana Ben")
    table.run("play blue skip", "play blue skip --by Ben")
    assert table.turn == "Ben"


def test_ruling_53_a_drawn_card_is_kept_and_a_card_that_cannot_be_last_cannot_jump(table):
    begin(table, "jump-in", "madone", "Ana Ben Cy Dee")
    table.run("press", "play blue 5 --by Cy")
    assert (table.phase, table.turn, table.hands["Ana"]) == ("play", "Dee", 9)
    table.run("play blue skip", "count Cy 1")
    table.refuse("play blue skip --by Cy")


def test_ruling_53_a_phone_repeats_the_camera_only_for_the_same_player(table):
    begin(table, "jump-in")
    table.run("play blue 5 --by Cy --seen", "rename Cy Cyd")
    assert "already-seen" in types(table.run("play blue 5 --by Cyd"))
    assert "jumped-in" in types(table.run("play blue 6 --seen", "play blue 6 --by Cyd"))


@pytest.mark.parametrize(
    ("new", "lines"),
    [
        ("extreme", ["start red 5", "press", "sim press Ben"]),
        ("extreme", ["start red 5", "play red hit2"]),
        ("extreme", ["start red 5", "play extreme-hit --color red --at Ben"]),
        ("extreme", ["start red 5", "press", "count Ben 2", "play red 1", "catch Ben"]),
        ("extreme --house press-penalties", ["start red 5", "play red hit2", "press"]),
        ("extreme --house stack-hits", ["start red 5", "play red hit2", "press"]),
        ("extreme --edition classic", ["start red 5", "play hit-fire --color red"]),
        ("extreme", ["start red 5", "sim jam", "play red hit2", "sim clear", "resume"]),
        ("casual", ["hit Ben --times 3"]),
        ("casual", ["aim Ben", "sim press"]),
        ("casual", ["leave Ben", "join Ben", "catch Ben"]),
    ],
)
def test_ruling_49_every_kind_of_hit_on_a_gentle_player_is_cut_short(make_table, new, lines):
    table = make_table(odds=9)
    result = table.run(f"new {new} Ana Ben Cy", "gentle Ben", *lines)
    assert (set(hits(result)), set(thrown(result))) == ({"Ben"}, {3})


def test_ruling_54_the_rest_of_a_held_hit_is_cut_too_and_undo_holds_it_again(make_table):
    table = make_table(odds=9)
    table.run("new casual Ana Ben", "sim tray 2", "hit Ben --times 2", "gentle Ben")
    assert table.held_for == {"Ben": 1 + 3}
    table.run("undo")
    assert table.held_for == {"Ben": 7 + 9}
    assert thrown(table.run("gentle Ben --most 2", "sim tray 50", "resume")) == [2]


def test_ruling_54_a_held_hit_is_cut_when_its_player_takes_a_name_that_has_a_limit(make_table):
    table = make_table(odds=9)
    table.run("new casual Ana Fay", "gentle Fay", "new casual Ana Ben")
    table.run("sim tray 2", "hit Ben --times 2", "rename Ben Fay")
    assert table.held_for == {"Fay": 1 + 3}
    table.run("undo")
    assert table.held_for == {"Ben": 7 + 9}


def test_ruling_54_deals_are_not_limited_and_a_game_with_no_hits_has_no_limits(make_table):
    table = make_table(odds=9)
    assert thrown(table.run("new casual Ana Ben", "gentle Ben", "deal"), "throw") == [7, 7]
    assert thrown(table.run("fire --at Ben"), "throw") == [3]
    table.run("new madone Ana Ben")
    assert "no hits" in table.refuse("gentle Ana")
    assert "no hits" in table.refuse("new dealer Ana Ben --odds wild")


def test_ruling_54_a_limit_lasts_from_game_to_game_and_over_a_restart(make_table, home):
    table = make_table(journal=home / "journal")
    table.run("new casual Ana Ben", "gentle Ben --most 1", "new madone Ana Ben", "new free")
    table.close()
    table = make_table(journal=home / "journal")
    assert "at most 1 card" in table.run("new extreme BEN Cy")["say"][0]
    assert table.gentle == {"BEN": 1}
    table.run("gentle BEN --off", "new extreme BEN Cy")
    assert table.gentle == {}


def test_ruling_54_a_limit_waits_for_somebody_who_sits_a_game_out(table):
    table.run("new casual Ana Ben", "gentle Ben --most 1")
    assert table.run("new casual Ana Cy")["say"] == []
    assert table.gentle == {}
    table.run("new casual Ana ben")
    assert table.gentle == {"ben": 1}
    table.run("new casual Ana Cy", "join BEN")
    assert table.gentle == {"BEN": 1}
    table.run("new casual Ana Bne", "rename Bne Ben")
    assert table.gentle == {"Ben": 1}


def test_ruling_54_with_no_servo_the_big_button_keeps_to_the_lowest_limit(make_table):
    table = make_table("pins.servo = false", odds=9)
    table.run("new casual Ana Ben Cy", "gentle Cy")
    assert "at most 2 cards at anybody" in " ".join(table.run("gentle Ben --most 2")["say"])
    assert thrown(table.run("sim press")) == [2]
    assert thrown(table.run("sim press Ana")) == [9]
    assert thrown(table.run("leave Ben", "sim press")) == [3]
    table.run("gentle Cy --off", "sim tray 1", "sim press", "gentle Cy")
    assert thrown(table.run("sim tray 50", "resume")) == [2]
    assert "anybody" not in " ".join(table.run("new extreme Ana Cy")["say"])


def test_ruling_54_a_toy_that_picks_its_own_number_takes_no_limit_and_no_odds(make_table):
    table = make_table('machine.wiring = "button"')
    table.run("new casual Ana Ben")
    for line in ("gentle Ben", "new casual Ana Ben --odds mild"):
        assert "odds cannot be changed" in table.refuse(line)


@pytest.mark.parametrize("name", PRESETS)
def test_a_games_own_odds_last_as_long_as_it_does(make_table, name):
    table = make_table("sim.seed = 1", odds=15)
    cards = thrown(table.run(f"new casual Ana Ben --odds {name}", "hit Ben --times 12"))
    assert (table.odds, max(cards) <= 13, any(cards)) == (name, True, True)
    assert thrown(table.run("new casual Ana Ben", "hit Ben")) == [15]


def test_ruling_50_the_dealer_deals_round_the_table_and_adds_any_whole_number(table):
    result = table.run("new dealer Ana Ben Cy --cards 2 --first Ben", "deal")
    assert dealt(result) == "Ben Cy Ana Ben Cy Ana"
    assert thrown(table.run("sim press Cy"), "throw") == [1]
    table.run("score Ana 12", "score Ana -20", "score Ben \u22123", "points Cy -7")
    assert table.scores == {"Ana": -8, "Ben": -3, "Cy": -7}
    assert "whole number" in table.refuse("score Ana king")
    table.refuse("score Ana 1000008")
    assert (table.reload, table.winner) == (False, None)


def test_only_the_dealer_has_negative_totals(table):
    table.run("new casual Ana Ben", "out Ana")
    table.refuse("points Ana -5")
    assert "minus" in table.refuse("score Ben -5")


def test_ruling_55_each_deal_is_the_next_hand_unless_a_newcomer_waits(table):
    table.run("new dealer Ana Ben --cards 1", "deal", "score Ana 5", "score Ben 2")
    assert dealt(table.run("deal")) == "Ben Ana"
    assert dealt(table.run("join Cy", "deal")) == "Cy"
    assert dealt(table.run("join Dee", "leave Ana", "score Ben 1", "deal")) == "Cy Dee Ben"
    assert [totals["Ben"] for totals in table.rounds] == [2, 3]


def test_ruling_55_a_jammed_deal_goes_on_in_order_or_is_undone_whole(table):
    table.run("new dealer Ana Ben Cy --cards 2", "sim tray 2", "deal")
    assert (table.held, table.probably_jammed) == (4, False)
    table.refuse("draw Ana")
    table.run("undo")
    assert (table.held, table.put_back) == (0, {"Ana": 1, "Ben": 1})
    table.run("resume", "sim tray 1", "deal", "leave Cy", "sim tray 50")
    assert dealt(table.run("resume")) == "Ben Ana Ben"


def test_with_no_servo_the_dealers_big_button_throws_one_card_ahead(make_table):
    table = make_table("pins.servo = false")
    assert thrown(table.run("new dealer Ana Ben", "sim press"), "throw") == [1]


def sentences(data):
    """Ids such as `shot` and `drinks` are the API's, and nobody is shown them."""
    if isinstance(data, dict):
        worded = ("text", "prompt", "message", "undo_text", "drink", "drinks_word", "title")
        own = [data[key] for key in worded if isinstance(data.get(key), str)]
        return own + sentences([value for key, value in data.items() if key != "settings"])
    return [text for item in data for text in sentences(item)] if isinstance(data, list) else []


@pytest.mark.parametrize("language", languages())
@pytest.mark.parametrize("config", ["", 'table.drink = "beer"'])
def test_ruling_56_alcohol_free_madone_names_no_drink(make_table, language, config):
    table = make_table(config)
    begin(table, "alcohol-free", "madone")
    lines = ["play blue forfeit", "play blue 1", "press", "play blue action", "last Ana", "undo"]
    results = [table.finish(table.app.run_line(line, language=language)) for line in lines]
    rules = explain(find_rulebook("madone"), Translator(language), ["alcohol-free"])
    said = " ".join([*sentences(json.loads(json.dumps([results, rules]))), *rules["how_to_play"]])
    assert not re.findall(r"(?i)drink|beer|shot|schluck|gorgée|trago|chupito", said)
    assert re.search("1 (forfeit|Pfand|gage|prenda)", said)


def test_a_one_word_name_can_be_kept_whole(table):
    table.run("new casual R&B and --exact-names")
    assert list(table.hands) == ["R&B", "and"]
