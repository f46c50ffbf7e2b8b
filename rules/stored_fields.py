"""The stored form of each field of a game. Journals hold it, so old data must keep loading."""

from typing import get_args

from rules.cards import Card
from rules.odds import PRESETS
from rules.schema import (
    FLAG,
    INTEGER,
    NUMBER,
    OBJECT,
    TEXT,
    Codec,
    Schema,
    dict_of,
    list_of,
    one_of,
    optional,
)
from rules.state import LEFT, RIGHT, Departure, LastPlay, Penalty, Phase, Seat, Stack, Unit

CARD = Schema(Card, ("color", "color", optional(TEXT)), ("face", "face", TEXT))
SEAT = Schema(Seat, ("angle_deg", "angle_deg", NUMBER), ("button", "button", INTEGER))
PENALTY = Schema(
    Penalty,
    ("player", "player", TEXT),
    ("hits", "hits", INTEGER),
    ("is_turn", "is_turn", FLAG),
    ("until_cards", "until_cards", FLAG),
    ("begun", "begun", FLAG),
)
STACK = Schema(
    Stack,
    ("player", "player", TEXT),
    ("unit", "unit", one_of(get_args(Unit))),
    ("amount", "amount", INTEGER),
    ("sender", "sender", optional(TEXT)),
    ("furthest", "furthest", TEXT),
)
DEPARTURE = Schema(
    Departure,
    ("angle_deg", "angle_deg", NUMBER),
    ("button", "button", INTEGER),
    ("after", "after", TEXT),
    ("hand", "hand", optional(INTEGER)),
    ("undealt", "undealt", FLAG),
    ("in_scoring", "in_scoring", FLAG),
)
LAST_PLAY = Schema(LastPlay, ("player", "player", TEXT), ("may_be_last", "may_be_last", FLAG))
GAME_FIELDS = (
    ("name", "name", TEXT),
    ("edition", "edition", TEXT),
    ("house", "house", list_of(TEXT)),
    ("hand_size", "hand_size", INTEGER),
    ("target", "target", optional(INTEGER)),
    ("players", "players", list_of(TEXT)),
    ("seats", "seats", dict_of(SEAT.as_list)),
    ("dealer", "dealer", TEXT),
    ("scores", "scores", dict_of(INTEGER)),
    ("rounds", "rounds", list_of(dict_of(INTEGER))),
    ("winner", "winner", optional(TEXT)),
    ("absent", "absent", dict_of(INTEGER)),
    ("markers", "markers", dict_of(INTEGER)),
    ("ids", "ids", dict_of(TEXT)),
    ("chairs_deg", "chairs_deg", list_of(NUMBER)),
    ("chair_of", "chair_of", dict_of(INTEGER)),
    ("calibration", "calibration", optional(list_of(NUMBER))),
    ("odds", "odds", optional(one_of(PRESETS))),
    ("gentle", "gentle", dict_of(INTEGER)),
    ("hit_cards", "hit_cards", dict_of(INTEGER)),
    ("phase", "phase", one_of(get_args(Phase))),
    ("hands", "hands", dict_of(INTEGER)),
    ("undealt", "undealt", list_of(TEXT)),
    ("newcomers", "newcomers", list_of(TEXT)),
    ("turn", "turn", optional(TEXT)),
    ("step", "step", one_of((LEFT, RIGHT))),
    ("top", "top", optional(CARD.as_list)),
    ("color", "color", optional(TEXT)),
    ("discards", "discards", INTEGER),
    ("tray", "tray", INTEGER),
    ("loose", "loose", INTEGER),
    ("penalties", "penalties", list_of(PENALTY.as_list)),
    ("stack", "stack", optional(STACK.as_list)),
    ("called", "called", optional(TEXT)),
    ("catchable", "catchable", optional(TEXT)),
    ("went_out", "went_out", optional(TEXT)),
    ("entered", "entered", dict_of(INTEGER)),
    ("broken_off", "broken_off", optional(list_of(optional(TEXT)))),
    ("watched", "watched", FLAG),
    ("just_seen", "just_seen", FLAG),
    ("seen_from", "seen_from", optional(TEXT)),
    ("in_doubt", "in_doubt", list_of(TEXT)),
    ("uncounted", "uncounted", FLAG),
    ("round_number", "round_number", INTEGER),
    ("departures", "departures", dict_of(DEPARTURE.as_list)),
    ("protected", "protected", list_of(TEXT)),
    ("caught", "caught", list_of(TEXT)),
    ("last_play", "last_play", optional(LAST_PLAY.as_list)),
    ("own", "own", optional(Codec(OBJECT.load, lambda own: own.to_data()))),
)
SPARSE_FIELDS = (
    *("odds", "gentle", "hit_cards", "seen_from", "uncounted"),
    *("round_number", "departures", "protected", "caught", "last_play"),
)
