"""The part of the state that comes from the game alone, and has no words."""

from collections.abc import Callable
from dataclasses import asdict
from operator import attrgetter
from typing import cast

from launcher.config.overrides import name_of_odds, settings_options
from launcher.config.settings import Settings
from launcher.machine.jobs import cards_by_player, is_secret
from launcher.machine.rig import Fault
from launcher.table import camera_health
from launcher.table.by_hand import reminders
from launcher.table.events import CardLanded
from launcher.table.question_types import HowMany, OpenQuestion
from launcher.table.requests import CommandResult, LastCommand, Snapshot
from launcher.views.events import event_json, news, steps
from launcher.views.language import TABLE_LANGUAGE, read_language
from launcher.views.shapes import (
    CameraJson,
    ErrorJson,
    GameJson,
    LastCommandJson,
    LineupJson,
    QuestionJson,
    ResultJson,
    SimJson,
    StateJson,
)
from rules import offers
from rules.engine import counts
from rules.engine.rounds import LOW_TRAY_CARDS, needs_reload, score_unit, unscored
from rules.engine.seating import sitting_in
from rules.games import GAMES, rulebook_of
from rules.odds import PRESETS
from rules.offers import prompt
from rules.state import Game
from rules.wording import ENGLISH, Message, Translator

NO_GAME: GameJson = {
    "game": "free",
    "phase": "idle",
    "turn": None,
    "direction": "left",
    "top": None,
    "color": None,
    "hands": {},
    "scores": {},
    "drinks": {},
    "owes": None,
    "catchable": None,
    "winner": None,
    "edition": None,
    "house": [],
    "odds": None,
    "gentle": {},
    "tally": None,
    "target": None,
    "hand_size": None,
    "seats": [],
    "chairs": [],
    "absent": {},
    "dealer": None,
    "die": None,
    "went_out": None,
    "paused": False,
    "round": 0,
    "unscored": [],
    "called": [],
    "in_doubt": [],
    "counted": True,
    "entered": {},
    "rounds": [],
    "reload": False,
    "can": {"press": True},
    "deal_to": [],
}


def game_json(game: Game, *, can_deal: bool) -> GameJson:
    drinks, book = game.drinks, rulebook_of(game)
    has_hits = not book.draws_exactly
    return {
        "game": game.name,
        "phase": game.phase,
        "turn": game.turn,
        "direction": game.direction,
        "top": str(game.top) if game.top else None,
        "color": game.color,
        "hands": {name: game.hands[name] for name in game.players},
        "scores": {name: game.scores[name] for name in game.players},
        "drinks": {name: drinks[name] for name in game.players},
        "owes": _owes(game),
        "catchable": game.catchable,
        "winner": game.winner,
        "edition": game.edition,
        "house": list(game.house),
        "odds": game.odds,
        "gentle": {
            name: most for name, most in game.gentle.items() if name in game.players and has_hits
        },
        "tally": score_unit(game, book),
        "target": game.target,
        "hand_size": game.hand_size,
        "seats": [
            {
                "name": name,
                "angle": game.seats[name].angle_deg,
                "button": game.seats[name].button,
                "chair": game.chair_of.get(name),
                "color": game.markers[name],
            }
            for name in game.players
        ],
        "chairs": [
            {"number": number, "angle": angle_deg, "player": sitting_in(game, number)}
            for number, angle_deg in enumerate(game.chairs_deg, 1)
        ],
        "absent": dict(game.absent),
        "dealer": game.dealer,
        "die": game.die,
        "went_out": game.went_out,
        "paused": game.paused,
        "round": game.round_number or len(game.rounds) + (not game.winner),
        "unscored": unscored(game),
        "called": [name for name in game.players if name in game.protected],
        "in_doubt": list(counts.uncertain_players(game)),
        "counted": not game.uncounted,
        "entered": dict(game.entered),
        "rounds": list(map(dict, game.rounds)),
        "reload": needs_reload(game, book),
        "can": offers.offers(game) | ({} if can_deal else {"deal": False}),
        "deal_to": offers.dealt_to(game) if can_deal else [],
    }


def lineup_json(game: Game) -> LineupJson:
    """Everybody who played last, even if they got up one by one at the end."""
    players = list(game.players if len(game.players) > 1 else game.markers)
    chairs = list(map(game.chair_of.get, players))
    lineup: LineupJson = {"game": game.name, "players": players, "chairs": chairs}
    if game.gentle:
        lineup["gentle"] = dict(game.gentle)
    return lineup


def _owes(game: Game) -> dict[str, str | int] | None:
    if game.penalties:
        owed = game.penalties[0]
        if owed.until_cards:
            return {"player": owed.player, "hits": 1, "until_cards": True}
        return {"player": owed.player, "hits": owed.hits}
    return {"player": game.stack.player, game.stack.unit: game.stack.amount} if game.stack else None


# JOINED: The open question as JSON.


def question_json(open_question: OpenQuestion, wording: Translator) -> QuestionJson:
    question = open_question.question
    counted = question if isinstance(question, HowMany) else None
    return {
        "id": open_question.id,
        "kind": question.kind,
        "text": wording.say(open_question.words),
        "options": [
            {"value": option.value, "text": wording.say(Message("ask.option", option=option.label))}
            for option in question.options
        ],
        "offered": question.offered,
        "least": counted.least if counted else None,
        "most": counted.most if counted else None,
    }


# JOINED: States and results as JSON.


class View:
    """One table's JSON. It reads only snapshots, so the work is off the machine's loop."""

    def __init__(self, from_file: Settings, in_force: Callable[[], Settings]) -> None:
        self._settings, self._in_force = from_file, in_force
        self._odds_offered = list(dict.fromkeys([*PRESETS, name_of_odds(from_file)]))
        self._latest: tuple[Game | None, GameJson] = (None, NO_GAME)

    def wording(self, language: str | None = None, *, shell: bool = True) -> Translator:
        """Unasked, it is English. Raises `UsageError` for a language that there is not."""
        table = self._in_force().table
        if language == TABLE_LANGUAGE:
            language = table.language
        return Translator(read_language(language) if language else ENGLISH, shell, table.drink)

    def result(self, result: CommandResult, wording: Translator) -> ResultJson:
        state = self.state(result.state, wording)
        return cast(ResultJson, {**outcome(result, wording), "state": state})

    def state(self, now: Snapshot, wording: Translator) -> StateJson:
        wording = with_house_rules(wording, now.game)
        game, settings, say = now.game, now.settings, wording.say
        of_game = self._game(game)
        state: StateJson = {
            "seq": now.seq,
            **of_game,  # type: ignore[typeddict-item]  # mypy wants `sim` to come from here
            "marks": asdict(now.marks),
            "lineup": lineup_json(now.lineup) if now.lineup else None,
            "calibrated_chairs": list(settings.turntable.seat_angles_deg),
            "reach": settings.turntable.reach_deg,
            "put_back": dict(now.card_returns.put_back),
            "give_back": dict(now.card_returns.give_back),
            "to_do": [asdict(task) for task in now.to_do],
            "to_do_text": [say(event.message()) for event in reminders(now.to_do)],
            "language": wording.language,
            "title": say(rulebook_of(game).title if game else Message("game.free.title")),
            "prompt": say(prompt(game) if game else Message("prompt.free")),
            "questions": [
                say(Message(f"question.{move}", player=player))
                for move, players in of_game["can"].items()
                if players and of_game["counted"] and Translator().knows(f"question.{move}")
                for player in players
            ],
            "question": question_json(now.question, wording) if now.question else None,
            "camera": _camera(now.camera, wording) if now.camera else None,
            "fault": now.fault,
            "fault_persists": now.fault_persists,
            "fault_is_play": now.fault is Fault.NEEDS_TURNING,
            "probably_jammed": now.fault is Fault.NO_CARDS and _has_cards_left(game),
            "held": sum(job.cards for job in now.held),
            "held_for": cards_by_player(now.held),
            "held_is_secret": is_secret(now.held) and not now.by_hand,
            "by_hand": now.by_hand,
            "advice": say(now.advice) if now.advice else None,
            "busy": now.busy,
            "estimated": settings.pins.sensor is None,
            "exact": not settings.toy_picks_count,
            "wiring": settings.machine.wiring,
            "sound": {"level": settings.voice.level, "volume": settings.voice.volume},
            "settings": {
                **{name: attrgetter(key)(settings) for name, key in settings_options().items()},
                "odds": name_of_odds(settings),
                "odds_offered": [] if settings.toy_picks_count else self._odds_offered,
            },
            "has_daemon": now.host.has_daemon,
            "can_switch_off": now.host.can_switch_off,
            "switching_off": now.host.switching_off,
            "under_voltage": now.host.under_voltage,
            "angle": None if now.angle_deg is None else round(now.angle_deg, 1),
            "facing": now.facing,
            "drink": wording.drink_word(1),
            "drinks_word": wording.drink_word(2),
            "undo": now.undoable.line if now.undoable else None,
            "undo_text": say(now.undoable.what) if now.undoable else None,
            "last": _last(now.last, wording) if now.last else None,
            "warnings": list(map(say, (*now.warnings, *GAMES.warnings))),  # after the offers
        }
        if game and game.last_play and game.last_play.may_be_last:
            state["questions"].append(say(Message("prompt.was-last", player=game.last_play.player)))
        if game and game.went_out and game.went_out == now.facing and not game.penalties:
            state["can"] = state["can"] | {"press": False}
        if now.simulator:
            state["sim"] = cast(SimJson, now.simulator)
        return state

    def _game(self, game: Game | None) -> GameJson:
        viewed, data = self._latest
        if viewed is not game:
            data = game_json(game, can_deal=self._settings.can_deal) if game else NO_GAME
            self._latest = game, data
        return data


def outcome(result: CommandResult, wording: Translator) -> dict[str, object]:
    """All of a result but its state."""
    wording = with_house_rules(wording, result.state.game)
    if refused := result.refused:
        error: ErrorJson = {"code": refused.code, "message": wording.say(refused.message)}
        return {"ok": False, "error": error, "did": [], "events": []}
    return {
        "ok": True,
        "did": steps(result.events),
        "say": news(result.events, wording),
        "events": [event_json(numbered, wording) for numbered in result.events],
        "last_event": result.state.last_event,
        "unfinished": result.unfinished,
    }


def with_house_rules(wording: Translator, game: Game | None) -> Translator:
    """A game's house rules can change what things are called."""
    return wording._replace(house=game.house) if game and game.house else wording


def _camera(health: str, wording: Translator) -> CameraJson:
    has_problem = health in camera_health.PROBLEMS
    problem = wording.say(camera_health.in_words(health)) if has_problem else None
    return {"health": health, "problem": problem}


def _has_cards_left(game: Game | None) -> bool:
    return game is not None and game.tray > LOW_TRAY_CARDS and bool(rulebook_of(game).deck)


def _last(last: LastCommand, wording: Translator) -> LastCommandJson:
    worth_telling = (told for told in last.events if not isinstance(told.event, CardLanded))
    return {
        "seq": last.seq,
        "line": last.line,
        "did": steps(last.events),
        "say": news(last.events, wording),
        "events": [event_json(told, wording) for told in worth_telling],
    }
