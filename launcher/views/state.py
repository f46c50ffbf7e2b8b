"""States and results as JSON."""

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
from launcher.table.requests import CommandResult, LastCommand, Snapshot
from launcher.views.events import event_json, news, steps
from launcher.views.game import NO_GAME, game_json, lineup_json
from launcher.views.language import TABLE_LANGUAGE, read_language
from launcher.views.question import question_json
from launcher.views.shapes import CameraJson, ErrorJson, GameJson, Last, ResultJson, SimJson, State
from rules.engine.prompts import prompt
from rules.engine.rounds import LOW_TRAY_CARDS
from rules.games import GAMES, rulebook_of
from rules.odds import PRESETS
from rules.state import Game
from rules.wording import ENGLISH, Message, Translator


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

    def state(self, now: Snapshot, wording: Translator) -> State:
        wording = in_game(wording, now.game)
        game, settings, say = now.game, now.settings, wording.say
        of_game = self._game(game)
        state: State = {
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
    wording = in_game(wording, result.state.game)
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


def in_game(wording: Translator, game: Game | None) -> Translator:
    """A game's house rules can change what things are called."""
    return wording._replace(house=game.house) if game and game.house else wording


def _camera(health: str, wording: Translator) -> CameraJson:
    has_problem = health in camera_health.PROBLEMS
    problem = wording.say(camera_health.in_words(health)) if has_problem else None
    return {"health": health, "problem": problem}


def _has_cards_left(game: Game | None) -> bool:
    return game is not None and game.tray > LOW_TRAY_CARDS and bool(rulebook_of(game).deck)


def _last(last: LastCommand, wording: Translator) -> Last:
    worth_telling = (told for told in last.events if not isinstance(told.event, CardLanded))
    return {
        "seq": last.seq,
        "line": last.line,
        "did": steps(last.events),
        "say": news(last.events, wording),
        "events": [event_json(told, wording) for told in worth_telling],
    }
