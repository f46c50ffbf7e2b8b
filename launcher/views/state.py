"""States and results as JSON."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from operator import attrgetter
from typing import cast

from launcher.config.overrides import name_of_odds, settings_options
from launcher.config.settings import Settings
from launcher.machine.jobs import cards_by_player, is_secret
from launcher.machine.rig import Fault
from launcher.table import camera_health
from launcher.table.by_hand import instructions
from launcher.table.events import CardLanded
from launcher.table.question_types import HowMany, OpenQuestion
from launcher.table.requests import CommandResult, LastCommand, Snapshot
from launcher.table.seats import answers_question
from launcher.views.events import event_json, news_sentences, steps_json
from launcher.views.language import TABLE_LANGUAGE, read_language
from launcher.views.shapes import (
    CameraJson,
    ErrorJson,
    GameJson,
    LastCommandJson,
    LineupJson,
    QuestionJson,
    ResultJson,
    SeatJson,
    SimJson,
    SoundJson,
    StateJson,
)
from rules import offers
from rules.common_moves import Call, Catch, Deal, Press
from rules.engine.gentle import limits_of_players
from rules.engine.rounds import LOW_TRAY_CARDS, needs_reload, score_unit, unscored
from rules.engine.seating import sitting_in
from rules.games import GAMES, rulebook_of
from rules.odds import PRESETS
from rules.offers import move_for, prompt
from rules.referee import allows
from rules.state import Game
from rules.wording import ENGLISH, Message, Translator

_CACHED_GAMES = 8
_BUTTON_ACTIONS = {Call: "call", Catch: "catch", Deal: "deal", Press: "press"}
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
    """The part of the state that depends on the game alone, and has no translated text."""
    drinks, book = game.drinks, rulebook_of(game)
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
        "owes": _owes_json(game),
        "catchable": game.catchable,
        "winner": game.winner,
        "edition": game.edition,
        "house": list(game.house),
        "odds": game.odds,
        "gentle": {} if book.draws_exactly else limits_of_players(game),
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
                "id": game.ids.get(name, name),
                "does": _button_action(game, name, can_deal=can_deal),
                "phone": False,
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
        "in_doubt": list(game.uncertain_players),
        "counted": not game.uncounted,
        "entered": dict(game.entered),
        "rounds": list(map(dict, game.rounds)),
        "reload": needs_reload(game, book),
        "can": offers.offers(game) | ({} if can_deal else {"deal": False}),
        "deal_to": offers.dealt_to(game) if can_deal else [],
    }


def _button_action(game: Game, player: str, *, can_deal: bool) -> str | None:
    """What this player's seat button does, or None if the rules would refuse it."""
    move = move_for(game, player, can_deal=can_deal)
    return _BUTTON_ACTIONS[type(move)] if allows(game, move) else None


def _seat_json(seat: SeatJson, game: Game, now: Snapshot) -> SeatJson:
    """Add to a seat what depends on the table as well as on the game."""
    name, does = seat["name"], seat["does"]
    if now.question and answers_question(game, name, now.question):
        does = "answer"
    elif now.held and not (now.fault_persists or now.by_hand) and does not in ("call", "catch"):
        does = "press"  # Any button releases held cards.
    return {**seat, "does": does, "phone": name in now.phone_seats}


def lineup_json(game: Game) -> LineupJson:
    """The last game's players. If they left one by one at the end, all of them are included."""
    players = list(game.players if len(game.players) > 1 else game.markers)
    chairs = list(map(game.chair_of.get, players))
    lineup: LineupJson = {"game": game.name, "players": players, "chairs": chairs}
    if game.gentle:
        lineup["gentle"] = dict(game.gentle)
    return lineup


def _owes_json(game: Game) -> dict[str, str | int] | None:
    if game.penalties:
        owed = game.penalties[0]
        if owed.until_cards:
            return {"player": owed.player, "hits": 1, "until_cards": True}
        return {"player": owed.player, "hits": owed.hits}
    return {"player": game.stack.player, game.stack.unit: game.stack.amount} if game.stack else None


def question_json(open_question: OpenQuestion, translator: Translator) -> QuestionJson:
    question = open_question.question
    counted = question if isinstance(question, HowMany) else None
    return {
        "id": open_question.id,
        "kind": question.kind,
        "text": translator.say(open_question.words),
        "options": [
            {
                "value": option.value,
                "text": translator.say(Message("ask.option", option=option.label)),
            }
            for option in question.options
        ],
        "offered": question.offered,
        "least": counted.least if counted else None,
        "most": counted.most if counted else None,
    }


class View:
    """Formats one table's states and results. It reads only snapshots, so any thread may use it."""

    def __init__(self, from_file: Settings, current: Callable[[], Settings]) -> None:
        self._settings, self._current = from_file, current
        self._odds_offered = list(dict.fromkeys([*PRESETS, name_of_odds(from_file)]))
        self._cache: list[tuple[Game, GameJson]] = []

    def translator(self, language: str | None = None, *, shell: bool = True) -> Translator:
        """Make a translator, by default for English. An unknown language raises `UsageError`."""
        table = self._current().table
        if language == TABLE_LANGUAGE:
            language = table.language
        return Translator(read_language(language) if language else ENGLISH, shell, table.drink)

    def result(self, result: CommandResult, translator: Translator) -> ResultJson:
        return result_json(result, self.state(result.state, translator), translator)

    def state(self, now: Snapshot, translator: Translator) -> StateJson:
        translator = with_house_rules(translator, now.game)
        game, settings, say = now.game, now.settings, translator.say
        of_game = self._cached_game_json(game) if game else NO_GAME
        state: StateJson = {
            "seq": now.seq,
            **of_game,  # type: ignore[typeddict-item]  # mypy expects `sim` in here.
            "seats": [_seat_json(seat, game, now) for seat in of_game["seats"]] if game else [],
            "everybody_has_a_button": now.everybody_has_a_button,
            "round_had_a_hit": game is not None and now.round_had_a_hit,
            "marks": asdict(now.marks),
            "lineup": lineup_json(now.lineup) if now.lineup else None,
            "calibrated_chairs": list(settings.turntable.seat_angles_deg),
            "reach": settings.turntable.reach_deg,
            "put_back": dict(now.card_returns.put_back),
            "give_back": dict(now.card_returns.give_back),
            "to_do": [asdict(task) for task in now.to_do],
            "to_do_text": [say(event.message()) for event in instructions(now.to_do)],
            "language": translator.language,
            "title": say(rulebook_of(game).title if game else Message("game.free.title")),
            "prompt": say(prompt(game) if game else Message("prompt.free")),
            "questions": [
                say(Message(f"question.{move}", player=player))
                for move, players in of_game["can"].items()
                if players and of_game["counted"] and Translator().knows(f"question.{move}")
                for player in players
            ],
            "question": question_json(now.question, translator) if now.question else None,
            "camera": _camera_json(now.camera, translator) if now.camera else None,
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
            "sound": _sound_json(now, translator),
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
            "drink": translator.drink_word(1),
            "drinks_word": translator.drink_word(2),
            "undo": now.undoable.line if now.undoable else None,
            "undo_text": say(now.undoable.what) if now.undoable else None,
            "undo_id": now.undoable.id if now.undoable else None,
            "last": _last_json(now.last, translator) if now.last else None,
            # This comes last, because a package may have failed in the code above.
            "warnings": list(map(say, (*now.warnings, *GAMES.warnings))),
        }
        if game and any(seat["does"] == "deal" for seat in state["seats"]) and _has_a_button(now):
            state["prompt"] = say(Message("prompt.deal.press", player=game.beside(game.dealer, 1)))
        if game and game.last_play and game.last_play.may_be_last:
            state["questions"].append(say(Message("prompt.was-last", player=game.last_play.player)))
        if game and game.went_out and game.went_out == now.facing and not game.penalties:
            state["can"] = state["can"] | {"press": False}
        if now.simulator:
            state["sim"] = cast(SimJson, now.simulator)
        return state

    def _cached_game_json(self, game: Game) -> GameJson:
        """Finding a game's offers tries many moves, so it is done once for all readers."""
        for cached_game, data in self._cache:
            if cached_game is game:  # Comparing with == could run a package's code.
                return data
        data = game_json(game, can_deal=self._settings.can_deal)
        self._cache = [(game, data), *self._cache][:_CACHED_GAMES]
        return data


def result_json(
    result: CommandResult, state: Mapping[str, object], translator: Translator
) -> ResultJson:
    """A command's result, around its `state`, which is already formatted."""
    translator, state = with_house_rules(translator, result.state.game), cast(StateJson, state)
    if refused := result.refused:
        error: ErrorJson = {"code": refused.code, "message": translator.say(refused.message)}
        return {"ok": False, "error": error, "did": [], "events": [], "state": state}
    return {
        "ok": True,
        "did": steps_json(result.events),
        "say": news_sentences(result.events, translator),
        "events": [event_json(numbered, translator) for numbered in result.events],
        "last_event": result.state.last_event,
        "unfinished": result.unfinished,
        "state": state,
    }


def with_house_rules(translator: Translator, game: Game | None) -> Translator:
    """Add a game's house rules to a translator, since they can change what things are called."""
    return translator._replace(house=game.house) if game and game.house else translator


def _camera_json(health: str, translator: Translator) -> CameraJson:
    has_problem = health in camera_health.PROBLEMS
    problem = translator.say(camera_health.in_words(health)) if has_problem else None
    return {"health": health, "problem": problem}


def _sound_json(now: Snapshot, translator: Translator) -> SoundJson:
    voice = now.settings.voice
    problem = None if voice.level == "off" else now.host.voice_problem
    in_words = translator.say(problem) if problem else None
    return {"level": voice.level, "volume": voice.volume, "problem": in_words}


def _has_a_button(now: Snapshot) -> bool:
    return now.settings.has_wires or bool(now.phone_seats)


def _has_cards_left(game: Game | None) -> bool:
    return game is not None and game.tray > LOW_TRAY_CARDS and bool(rulebook_of(game).deck)


def _last_json(last: LastCommand, translator: Translator) -> LastCommandJson:
    events = (one for one in last.events if not isinstance(one.event, CardLanded))
    return {
        "seq": last.seq,
        "line": last.line,
        "did": steps_json(last.events),
        "say": news_sentences(last.events, translator),
        "events": [event_json(one, translator) for one in events],
    }
