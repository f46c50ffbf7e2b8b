"""The stored form. These rows name no Python field, so renaming one must not change them."""

import json
from dataclasses import fields, is_dataclass

import pytest

from launcher.journal import records
from launcher.journal.frames import frame, read_row
from launcher.journal.upgrades import upgraded
from rules import Game, codec
from rules.schema import Schema

JOB = {
    "kind": "hit",
    "cards": 3,
    "player": "Ben",
    "angle_deg": 90.0,
    "entry_id": 6,
    "counts": "all",
    "holdable": False,
    "until_cards": True,
    "presses": False,
    "landed": 2,
    "pressing": True,
}
GAME = {
    "name": "madone",
    "edition": "standard",
    "house": [],
    "hand_size": 5,
    "target": 300,
    "players": ["Ana", "Ben"],
    "seats": {"Ana": [0.0, 1], "Ben": [90.0, 2]},
    "dealer": "Ben",
    "scores": {"Ana": 40, "Ben": 7},
    "rounds": [{"Ana": 40, "Ben": 7}],
    "winner": "Ana",
    "absent": {"Cy": 380},
    "markers": {"Ana": 0, "Cy": 1, "Ben": 2},
    "ids": {"Ben": "Bne"},
    "chairs_deg": [0.0, 90.0, 200.0],
    "chair_of": {"Ana": 1, "Ben": 2, "Cy": 3},
    "calibration": [0.0, 90.0, 200.0],
    "odds": "mild",
    "gentle": {"Ben": 2},
    "hit_cards": {"Cy": 31},
    "phase": "roll",
    "hands": {"Ana": 1, "Ben": 9},
    "undealt": ["Ben"],
    "newcomers": ["Ana"],
    "turn": "Ben",
    "step": -1,
    "top": ["blue", "5"],
    "color": "blue",
    "discards": 11,
    "tray": 60,
    "loose": 2,
    "penalties": [["Ben", 2, True, False, True]],
    "stack": ["Ben", "shots", 4, "Ana", "Ben"],
    "called": "Ana",
    "catchable": "Ben",
    "went_out": "Ana",
    "entered": {"Ben": 12},
    "broken_off": ["play", "Ben"],
    "watched": True,
    "just_seen": True,
    "seen_from": "Ana",
    "in_doubt": ["Ben"],
    "uncounted": True,
    "round_number": 3,
    "departures": {"Cy": [200.0, 3, "Ben", 4, True, True]},
    "protected": ["Ana"],
    "caught": ["Ben"],
    "last_play": ["Ana", True],
    "own": {"die": "mix", "racing": True, "drinks": {"Ben": 2}},
}
ENTRY = {
    "id": 9,
    "game_id": 2,
    "serial": 31,
    "line": "roll mix",
    "unix_time_s": 1e9,
    "game": GAME,
    "earlier_rounds": [5, 1],
    "thrown": {"Ben": 4},
    "dropped": [JOB],
    "spilled": 1,
    "summary": {"id": "cards", "count": 2},
    "passed": {"Ana": "Ben"},
    "to_do": [["Ben", 2, 1, True]],
    "reopened": True,
    "blanks": 2,
    "highlights": [2, 9, {"Ben": "Ana"}, {"record": 1}],
    "format": 2,
}
MACHINE_STATE = {
    "top_id": 9,
    "serial": 32,
    "journal_id": "5d0c",
    "seq": 70,
    "angle_deg": 45.0,
    "stopped": True,
    "fault": "no-cards",
    "jobs": [JOB],
    "next_event": 120,
    "choices": {"chairs": [0, 90]},
    "gentle": {"Ben": 2},
    "put_back": {"Ben": 7},
    "give_back": {"Ana": "Ben"},
    "merged": "77aa",
    "blanks": 3,
    "format": 2,
}
SCHEMAS = {
    name: value
    for module in (codec, records)
    for name, value in vars(module).items()
    if isinstance(value, Schema)
}


def decode(data):
    return records.decode_entry(read_row(frame(data)), [{"Ana": 40, "Ben": 0}])


def test_an_entry_is_stored_as_exactly_these_bytes():
    entry = decode(ENTRY)
    assert entry.game.rounds == ({"Ana": 40, "Ben": 0}, {"Ana": 40, "Ben": 7})
    assert records.encode_entry(entry) == frame(ENTRY)


def test_the_machines_state_is_stored_as_exactly_these_bytes():
    state = records.decode_machine_state(read_row(frame(MACHINE_STATE)))
    assert (state.unknown_fields, records.encode_machine_state(state)) == ({}, frame(MACHINE_STATE))


def test_fields_that_came_after_format_2_are_left_out_at_their_defaults():
    newer = {"odds": None, "gentle": {}, "hit_cards": {}, "seen_from": None, "uncounted": False}
    game = {name: value for name, value in GAME.items() if name not in newer}
    job = {name: value for name, value in JOB.items() if name != "landed"}
    short = ENTRY | {"game": game, "dropped": [job]}
    spelled_out = decode(ENTRY | {"game": GAME | newer, "dropped": [JOB | {"landed": 0}]})
    assert decode(short) == spelled_out
    assert records.encode_entry(decode(ENTRY)) == frame(ENTRY)
    assert records.encode_entry(spelled_out) == frame(short)


def test_a_frame_is_a_checksum_a_length_and_ascii_json():
    assert frame({"id": 1, "line": "Zoë"}) == b'#537ad9b9 26 {"id":1,"line":"Zo\\u00eb"}'


@pytest.mark.parametrize("name", SCHEMAS)
def test_every_python_field_is_stored(name):
    made = Game if name == "GAME" else SCHEMAS[name].make
    names = {field.name for field in fields(made)} if is_dataclass(made) else set(made._fields)
    stored = set(SCHEMAS[name].attributes.values())
    assert names - stored <= {"not_understood", "unknown_fields", "die", "racing", "drinks"}


@pytest.mark.parametrize(
    "change",
    [
        {"name": "snap"},
        {"edition": "deluxe"},
        {"house": ["no-such-rule"]},
        {"top": ["blue", "no-such-face"]},
        {"phase": "auction"},
        {"tray": "many"},
        {"hands": {"Ana": 1}},
        {"jokers": 2},
        {"own": GAME["own"] | {"jokers": 2}},
        {"seats": {"Ana": [0.0, 1, *range(9)], "Ben": [90.0, 2]}},
    ],
    ids=json.dumps,
)
def test_a_game_with_anything_unknown_is_not_understood_and_keeps_its_bytes(change):
    assert decode(ENTRY).game
    data = ENTRY | {"game": GAME | change}
    entry = decode(data)
    assert (entry.game, entry.not_understood.game["players"]) == (None, ["Ana", "Ben"])
    assert records.encode_entry(entry) == frame(data)


@pytest.mark.parametrize("field", [*ENTRY, "unheard_of"])
@pytest.mark.parametrize("value", [None, -1, "x", [[]], {"x": []}], ids=repr)
def test_no_value_in_any_field_makes_reading_fail(field, value):
    data = ENTRY | {field: value}
    entry = decode(data)
    assert entry.not_understood is None or records.encode_entry(entry) == frame(data)


@pytest.mark.parametrize("change", [{"fault": "on-fire"}, {"jobs": [JOB | {"spin": 1}]}], ids=str)
def test_a_machines_state_that_is_partly_unknown_keeps_the_stop_and_asks_for_a_check(change):
    state = records.decode_machine_state(read_row(frame(MACHINE_STATE | change | {"lamp": 1})))
    assert (state.stopped, state.top_id, state.fault) == (True, 9, "interrupted")
    assert read_row(records.encode_machine_state(state)).data["lamp"] == 1


@pytest.mark.parametrize(
    ("name", "drinks", "own"),
    [("madone", 2, {"die": None, "racing": False, "drinks": {"Ben": 2}}), ("extreme", 0, None)],
)
def test_format_1_gives_the_die_the_race_and_the_drinks_to_madone(name, drinks, own):
    game = {"name": name, "die": None, "racing": False, "drinks": {"Ana": 0, "Ben": drinks}}
    game |= {"players": ["Ana", "Ben"], "seats": {"Ana": [0, 1], "Ben": [90, 2]}}
    now = upgraded({"id": 1, "game": game})["game"]
    assert (now["own"], now.keys() & {"die", "racing", "drinks"}) == (own, set())
    assert (now["chairs_deg"], now["chair_of"]) == ([0, 90], {"Ana": 1, "Ben": 2})
