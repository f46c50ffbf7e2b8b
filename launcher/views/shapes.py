"""The shapes of the API's JSON. docs/api.md says what each field means."""

from typing import Any, Literal, NotRequired, TypedDict

EventJson = dict[str, Any]  # It has `n`, `type`, `text`, and the fields of that type of event.


class StepJson(TypedDict):
    do: Literal["aim", "hit", "throw", "draw", "press", "put-back"]
    player: str | None
    cards: NotRequired[int]
    hits: NotRequired[int]
    angle: NotRequired[float]
    estimate: NotRequired[bool]


class LastCommandJson(TypedDict):
    seq: int
    line: str
    did: list[StepJson]
    say: list[str]
    events: list[EventJson]


class SeatJson(TypedDict):
    name: str
    angle: float
    button: int
    chair: int | None
    color: int
    id: str
    does: str | None
    phone: bool


class ChairJson(TypedDict):
    number: int
    angle: float
    player: str | None


class LineupJson(TypedDict):
    game: str
    players: list[str]
    chairs: list[int | None]
    gentle: NotRequired[dict[str, int]]


class SoundJson(TypedDict):
    level: str
    volume: int
    problem: str | None


class SimJson(TypedDict):
    landed: dict[str, int]
    thrown: int
    motor: bool
    tray: int
    lid_open: bool
    jammed: bool
    sticking_out: bool


class CameraJson(TypedDict):
    health: str
    problem: str | None


class OptionJson(TypedDict):
    value: str | int
    text: str


class QuestionJson(TypedDict):
    id: int
    kind: str
    text: str
    options: list[OptionJson]
    offered: str | int | None
    least: int | None
    most: int | None


class GameJson(TypedDict):
    game: str
    phase: str
    turn: str | None
    direction: str
    top: str | None
    color: str | None
    hands: dict[str, int]
    scores: dict[str, int]
    drinks: dict[str, int]
    owes: dict[str, str | int] | None
    catchable: str | None
    winner: str | None
    edition: str | None
    house: list[str]
    odds: str | None
    gentle: dict[str, int]
    tally: str | None
    target: int | None
    hand_size: int | None
    seats: list[SeatJson]
    chairs: list[ChairJson]
    absent: dict[str, int]
    dealer: str | None
    die: str | None
    went_out: str | None
    paused: bool
    round: int
    unscored: list[str]
    called: list[str]
    in_doubt: list[str]
    counted: bool
    entered: dict[str, int]
    rounds: list[dict[str, int]]
    reload: bool
    can: dict[str, Any]
    deal_to: list[str]


class StateJson(GameJson):
    seq: int
    marks: dict[str, int]
    language: str
    lineup: LineupJson | None
    calibrated_chairs: list[float]
    reach: float
    put_back: dict[str, int]
    give_back: dict[str, str]
    to_do: list[dict[str, Any]]
    to_do_text: list[str]
    fault_is_play: bool
    probably_jammed: bool
    title: str
    prompt: str
    questions: list[str]
    question: QuestionJson | None
    everybody_has_a_button: bool
    round_had_a_hit: bool
    camera: CameraJson | None
    fault: str | None
    fault_persists: bool
    held: int
    held_for: dict[str, int]
    held_is_secret: bool
    by_hand: bool
    advice: str | None
    busy: bool
    estimated: bool
    exact: bool
    wiring: str
    sound: SoundJson
    settings: dict[str, Any]
    has_daemon: bool
    can_switch_off: bool
    switching_off: bool
    under_voltage: bool
    angle: float | None
    facing: str | None
    drink: str
    drinks_word: str
    undo: str | None
    undo_text: str | None
    undo_id: int | None
    last: LastCommandJson | None
    warnings: list[str]
    sim: NotRequired[SimJson]


class ErrorJson(TypedDict):
    code: str
    message: str


class ResultJson(TypedDict):
    ok: bool
    error: NotRequired[ErrorJson]
    did: list[StepJson]
    say: NotRequired[list[str]]
    events: list[EventJson]
    last_event: NotRequired[int]
    unfinished: NotRequired[bool]
    state: StateJson


def failure_json(code: str, message: str) -> dict[str, object]:
    """Make the result for a request that reached no table."""
    error = {"code": code, "message": message}
    return {"ok": False, "error": error, "did": [], "events": [], "state": None}
