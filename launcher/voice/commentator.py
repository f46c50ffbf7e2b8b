"""Choosing what to say about the game. This has no clock and makes no sound."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Any, get_args

from launcher.client.messages import StreamMessage
from launcher.voice.lines import Topic, VoiceLine, stop_topics
from rules.wording import ENGLISH, Message, Translator, WordList, Words
from rules.wording.catalogue import catalogue
from rules.wording.messages import PARAMETER

# Messages with these prefixes are synthesised in advance, in this order.
_PREFIXES_TO_PREPARE = ("voice.", "fault.", "ask.", "menu")
_USUAL_COUNTS = (2, 1)


class Script:
    """The `voice.` messages of one language. `voice.NAME` alternates with any `voice.NAME.2`."""

    def __init__(self, language: str) -> None:
        self.translator = Translator(language, shell=False)
        self._times_said: Counter[str] = Counter()

    def say(self, name: str, /, **params: Words) -> str:
        variants = self._variants(f"voice.{name}")
        chosen = variants[self._times_said[name] % len(variants)]
        self._times_said[name] += 1
        return self.translator.say(Message(chosen, **params))

    def without_held_count(self, advice: str) -> str:
        """A fault's advice without the number of cards held, which would give a hit away."""
        amounts = [Message("cards", count=int(number)) for number in re.findall(r"\d+", advice)]
        amounts.append(Message("advice.secret", amount=""))
        for amount, ending in product(amounts, ("held", "held.stopped")):
            tells = self.translator.say(Message(f"advice.{ending}", trouble="", amount=amount))
            if advice.endswith(tells):
                return f"{advice.removesuffix(tells)} {self.say(ending)}"
        return advice

    def likely_texts(self, players: Sequence[str], call_word: str) -> Iterator[str]:
        """The texts that a game among these players will probably need."""
        texts = catalogue(self.translator.language).texts
        choices: dict[str, Sequence[Words]] = {
            "player": players,
            "count": _USUAL_COUNTS,
            "word": (call_word,),
            "color": [Message(key) for key in texts if re.fullmatch(r"color\.\w+", key)],
            "face": [Message(key) for key in texts if re.fullmatch(r"face\.\D[^.]*", key)],
            "direction": (Message("side.left"), Message("side.right")),
            "question": ("",),
            "option": [Message(key) for key in texts if _is_option(key, texts[key])],
        }
        for start, (key, text) in product(_PREFIXES_TO_PREPARE, texts.items()):
            if key.startswith(start) and not _is_option(key, text):
                names = {name for name, _ in PARAMETER.findall("".join(text))}
                names |= {"count"} if isinstance(text, list) else set()
                for values in product(*(choices.get(name, ()) for name in names)):
                    yield self.translator.say(Message(key, **dict(zip(names, values, strict=True))))

    def _variants(self, key: str) -> list[str]:
        variants = [key]
        while self.translator.knows(variant := f"{key}.{len(variants) + 1}"):
            variants.append(variant)
        return variants


def _is_option(key: str, text: str | list[str]) -> bool:
    """Whether the message is an option of the buttons' menu, and so only part of a sentence."""
    return key.startswith("menu.") and re.fullmatch(r"[^{]*\w", str(text)) is not None


Json = dict[str, Any]
REMINDER_AFTER_S = 40
LID_LEFT_OPEN_S = 3  # The lid is also lifted briefly on purpose, for the menu or a reload.
BIG_HIT_CARDS = 5
IMPORTANT_KEEPS_S = 15
EVERY_TOPIC: tuple[Topic, ...] = get_args(Topic)

# This gives each urgent event's topic, and the urgent topics that it interrupts. A question has a
# time limit, so it interrupts all of them.
_URGENT: dict[str, tuple[Topic, tuple[Topic, ...]]] = {
    "asked": ("question", ("question", "announcement", "fault", "refusal")),
    "announced": ("announcement", ("announcement", "fault", "refusal")),
    "sound-set": ("announcement", ("announcement",)),
    "fault": ("fault", ("fault", "refusal")),
    "refused": ("refusal", ("refusal",)),
}
_INSTRUCTIONS = {"put-back", "given-back", "beyond-reach", "press-by-hand", "take-by-hand"}
_IMPORTANT = {
    "went-out",
    "scored",
    "tied",
    "won",
    "game-started",
    "round-started",
    "hands-passed",
    *_INSTRUCTIONS,
}
_NOT_SPOKEN = {"played", "started", "aimed", "hand-scored", "drawn-by-hand"}
_EFFECTS = {"hit": "hit", "called": "call", "caught": "call", "went-out": "call", "won": "win"}


class Commentator:
    """The part that turns the event stream's messages into voice lines.

    A move here is all that happens until the table is at rest again. The lines of one move are said
    in order, and those of the next move interrupt them.
    """

    def __init__(self) -> None:
        self.script = Script(ENGLISH)
        self._state: Json = {}
        self._previous: Json = {}  # This is the latest event of the current move.
        self._move_has_line = self._move_threw_cards = False
        self._level = "off"
        self._hits_announced: dict[str, float] = {}
        self._scores: dict[str, int] | None = None
        self._reload_announced = False
        self._waiting_for: object = None

    def hear(self, message: StreamMessage) -> list[VoiceLine]:
        match message.name, message.data:
            case ("state", state):
                return list(self._on_state(state))
            case ("event", event):
                self._level = event["level"] if event["type"] == "sound-set" else self._level
                return [] if self._level == "off" else list(self._on_event(event))
            case ("lost" | "behind", _):
                return [stop_topics(*EVERY_TOPIC)]
        return []

    def _on_event(self, event: Json) -> Iterator[VoiceLine]:
        kind = event["type"]
        if kind in _URGENT:
            yield self._urgent(event)
        elif kind in ("answered", "fault-cleared"):
            yield stop_topics("question" if kind == "answered" else "fault")
        else:
            if not self._previous:
                yield VoiceLine("call", drops=("call",))
            if self._level == "caller" or kind in _INSTRUCTIONS:
                text, effect = self._text(event), _effect(event)
                if text:
                    yield self._call(text, effect, is_important=kind in _IMPORTANT)
                elif effect:
                    yield VoiceLine("call", effect=effect)
            self._previous = event

    def _urgent(self, event: Json) -> VoiceLine:
        (topic, ends), effect = _URGENT[event["type"]], event.get("effect")
        if not event["text"]:
            return VoiceLine(topic, effect=effect)
        text = self.script.without_held_count(event["text"])
        # With cards held, the text would be longer.
        if text == self.script.translator.say(Message("fault.lid-open")):
            if topic == "fault":
                later = VoiceLine(topic, text, drops=ends, cuts=ends, delay_s=LID_LEFT_OPEN_S)
                return replace(later, keeps_s=IMPORTANT_KEEPS_S)
            ends = (*ends, "fault")
        cuts: tuple[Topic, ...] = (*ends, "call", "reminder")
        return VoiceLine(
            topic, text, effect, urgent=True, drops=ends, cuts=cuts, keeps_s=IMPORTANT_KEEPS_S
        )

    def _call(self, text: str, effect: str | None = None, *, is_important: bool) -> VoiceLine:
        line = VoiceLine(
            "call", text, effect, cuts=() if self._move_has_line else ("call", "reminder")
        )
        self._move_has_line = True
        return replace(line, keeps_s=IMPORTANT_KEEPS_S) if is_important else line

    def _text(self, event: Json) -> str | None:
        """What to say for an event. One with no line of its own is read from its `text`."""
        say, player = self.script.say, event.get("player") or ""
        match kind := event["type"]:
            case "played" | "undone" | "round-started" | "game-started":
                self._hits_announced.clear()
            case "skipped" | "went-out" | "won":
                return say(kind, player=player)
            case "called" | "caught":
                return say(kind, player=player, word=event["word"])
            case "reversed":
                return say(kind, direction=Message(f"side.{event['direction']}"))
            case "color-called" if self.script.translator.knows(f"color.{event['color']}"):
                return say(kind, color=Message(f"color.{event['color']}"))
            case "scored" if player:
                return say(kind, player=player, count=event["points"])
            case "totals":
                self._scores = event["scores"]  # They are said after the winner, who comes next.
            case "penalized":
                return self._penalty(event)
            case "stacked":
                unit = "drinks" if event["unit"] == "shots" else event["unit"]
                count, word = event["amount"], self._state["drinks_word"]
                drinks = f"{count} {self._state['drink'] if count == 1 else word}"
                debt = drinks if unit == "drinks" else Message(unit, count=count)
                return self._card_just_played() + say(kind, player=player, debt=debt)
            case "hit" if self._hits_announced.get(player, 0) > 0:
                self._hits_announced[player] -= 1
            case "hit" if player:
                return say(kind, player=player)
            case "thrown":
                return self._throw_result(event)
        return None if kind in _NOT_SPOKEN else event["text"]

    def _penalty(self, event: Json) -> str:
        player, until_cards = event["player"], event["until_cards"]
        told = self._hits_announced.get(player, 0)
        self._hits_announced[player] = math.inf if until_cards else told + event["hits"]
        name = "penalized.until-cards" if until_cards else "penalized"
        return self._card_just_played() + self.script.say(name, player=player, count=event["hits"])

    def _card_just_played(self) -> str:
        """The name of the card that the previous event played, as a sentence, or nothing."""
        face = f"face.{self._previous.get('card', '').rpartition(' ')[2]}"
        if not self.script.translator.knows(face):
            return ""
        return self.script.say("because", face=Message(face)) + " "

    def _throw_result(self, thrown: Json) -> str | None:
        """What to say once a throw has landed. A hit's number is never said before then."""
        player, cards = thrown["player"], thrown["cards"]
        self._move_threw_cards |= cards > 0
        if thrown["estimate"] or not thrown["finished"]:
            return None
        if thrown["kind"] == "throw":
            is_draw = player and self._state["phase"] == "play" and self._state["turn"]
            return self.script.say("drew", player=player, count=cards) if is_draw else None
        hits_to_come = self._hits_announced.get(player, 0)
        if cards and hits_to_come == math.inf:
            del self._hits_announced[player]
        if cards >= BIG_HIT_CARDS:
            return self.script.say("big-hit", count=cards)
        return None if self._move_threw_cards or hits_to_come else self.script.say("blank")

    def _on_state(self, state: Json) -> Iterator[VoiceLine]:
        self._state, self._level = state, state["sound"]["level"]
        if state["language"] != self.script.translator.language:
            self.script = Script(state["language"])
        self.script.translator = self.script.translator._replace(
            house=tuple(state.get("house", ()))
        )
        if self._level == "off":
            yield stop_topics(*EVERY_TOPIC)
        if scores := self._scores:
            self._scores = None
            ranked = sorted(scores.items(), key=lambda score: -score[1])
            each = (Message("voice.score", player=name, points=points) for name, points in ranked)
            yield self._call(
                self.script.say("totals", scores=WordList(each, "and")), is_important=True
            )
        if (
            state["reload"]
            and not (self._reload_announced or state["busy"])
            and self._level != "off"
        ):
            self._reload_announced = True
            if not state["fault"]:
                yield self._call(self.script.say("reload"), is_important=True)
        self._reload_announced &= state["reload"]
        yield from self._reminder(state)
        if not state["busy"]:
            self._previous = {}
            self._move_has_line = self._move_threw_cards = False

    def _reminder(self, state: Json) -> Iterator[VoiceLine]:
        """A delayed reminder of whose move it is. The next move discards it before it is due."""
        waits = state["phase"] == "play" and state["turn"] and self._level != "off"
        waits = waits and not (state["fault"] or state.get("question"))
        waiting_for = (state["marks"]["turn"], state["prompt"]) if waits else None
        if waiting_for != self._waiting_for:
            self._waiting_for = None if state["busy"] else waiting_for
            text = self._whose_turn(state) if self._waiting_for else None
            yield VoiceLine("reminder", text, drops=("reminder",), delay_s=REMINDER_AFTER_S)

    def _whose_turn(self, state: Json) -> str:
        usual = self.script.translator.say(Message("prompt.turn", player=state["turn"]))
        prompt: str = state["prompt"]
        return self.script.say("reminder", player=state["turn"]) if prompt == usual else prompt


def _effect(event: Json) -> str | None:
    if event["type"] == "thrown":
        is_blank = event["kind"] == "hit" and event["finished"] and not event["cards"]
        return "blank" if is_blank else None
    return _EFFECTS.get(event["type"])
