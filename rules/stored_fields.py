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

CARD = Schema(Card, color=optional(TEXT), face=TEXT)
SEAT = Schema(Seat, angle_deg=NUMBER, button=INTEGER)
PENALTY = Schema(Penalty, player=TEXT, hits=INTEGER, is_turn=FLAG, until_cards=FLAG, begun=FLAG)
STACK = Schema(
    Stack,
    player=TEXT,
    unit=one_of(get_args(Unit)),
    amount=INTEGER,
    sender=optional(TEXT),
    furthest=TEXT,
)
DEPARTURE = Schema(
    Departure,
    angle_deg=NUMBER,
    button=INTEGER,
    after=TEXT,
    hand=optional(INTEGER),
    undealt=FLAG,
    in_scoring=FLAG,
)
LAST_PLAY = Schema(LastPlay, player=TEXT, may_be_last=FLAG)
GAME_FIELDS = {
    "name": TEXT,
    "edition": TEXT,
    "house": list_of(TEXT),
    "hand_size": INTEGER,
    "target": optional(INTEGER),
    "players": list_of(TEXT),
    "seats": dict_of(SEAT.as_list),
    "dealer": TEXT,
    "scores": dict_of(INTEGER),
    "rounds": list_of(dict_of(INTEGER)),
    "winner": optional(TEXT),
    "absent": dict_of(INTEGER),
    "markers": dict_of(INTEGER),
    "ids": dict_of(TEXT),
    "chairs_deg": list_of(NUMBER),
    "chair_of": dict_of(INTEGER),
    "calibration": optional(list_of(NUMBER)),
    "odds": optional(one_of(PRESETS)),
    "gentle": dict_of(INTEGER),
    "hit_cards": dict_of(INTEGER),
    "phase": one_of(get_args(Phase)),
    "hands": dict_of(INTEGER),
    "undealt": list_of(TEXT),
    "newcomers": list_of(TEXT),
    "turn": optional(TEXT),
    "step": one_of((LEFT, RIGHT)),
    "top": optional(CARD.as_list),
    "color": optional(TEXT),
    "discards": INTEGER,
    "tray": INTEGER,
    "loose": INTEGER,
    "penalties": list_of(PENALTY.as_list),
    "stack": optional(STACK.as_list),
    "called": optional(TEXT),
    "catchable": optional(TEXT),
    "went_out": optional(TEXT),
    "entered": dict_of(INTEGER),
    "broken_off": optional(list_of(optional(TEXT))),
    "watched": FLAG,
    "just_seen": FLAG,
    "seen_from": optional(TEXT),
    "in_doubt": list_of(TEXT),
    "uncounted": FLAG,
    "round_number": INTEGER,
    "departures": dict_of(DEPARTURE.as_list),
    "protected": list_of(TEXT),
    "caught": list_of(TEXT),
    "last_play": optional(LAST_PLAY.as_list),
    "own": optional(Codec(OBJECT.load, lambda own: own.to_data())),
}
SPARSE_FIELDS = (
    *("odds", "gentle", "hit_cards", "seen_from", "uncounted"),
    *("round_number", "departures", "protected", "caught", "last_play"),
)
