"""The voice's words: the `voice.` entries of the catalogues."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, product
from typing import Any, get_args

from launcher.client.messages import StreamMessage
from launcher.voice.lines import Topic, VoiceLine, stop_topics
from rules.wording import ENGLISH, Message, Translator, WordList, Words
from rules.wording.catalogue import catalogue
from rules.wording.messages import PARAMETER

# The most pressing first. The others are said as the catalogue has them.
_TO_PREPARE = ("voice.", "fault.", "ask.", "menu")
_USUAL_COUNTS = (2, 1)


class Script:
    """Lines in one language. `voice.NAME` takes turns with any `voice.NAME.2`, `.3` and so on."""

    def __init__(self, language: str) -> None:
        self.wording = Translator(language, shell=False)
        self._times_said: Counter[str] = Counter()

    def say(self, name: str, /, **params: Words) -> str:
        variants = self._variants(f"voice.{name}")
        chosen = variants[self._times_said[name] % len(variants)]
        self._times_said[name] += 1
        return self.wording.say(Message(chosen, **params))

    def without_held_count(self, advice: str) -> str:
        """A fault's advice, with the same short ending whatever is held."""
        amounts = [Message("cards", count=int(number)) for number in re.findall(r"\d+", advice)]
        amounts.append(Message("advice.secret", amount=""))
        for amount, ending in product(amounts, ("held", "held.stopped")):
            tells = self.wording.say(Message(f"advice.{ending}", trouble="", amount=amount))
            if advice.endswith(tells):
                return f"{advice.removesuffix(tells)} {self.say(ending)}"
        return advice

    def likely_texts(self, players: Sequence[str], call_word: str) -> Iterator[str]:
        """What a game among these players will probably need said."""
        texts = catalogue(self.wording.language).texts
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
        for start, (key, text) in product(_TO_PREPARE, texts.items()):
            if key.startswith(start) and not _is_option(key, text):
                names = {name for name, _ in PARAMETER.findall("".join(text))}
                names |= {"count"} if isinstance(text, list) else set()
                for values in product(*(choices.get(name, ()) for name in names)):
                    yield self.wording.say(Message(key, **dict(zip(names, values, strict=True))))

    def _variants(self, key: str) -> list[str]:
        variants = [key]
        for number in count(2):
            if not self.wording.knows(f"{key}.{number}"):
                break
            variants.append(f"{key}.{number}")
        return variants


def _is_option(key: str, text: str | list[str]) -> bool:
    """One of the things that the buttons' menu offers, which is no sentence by itself."""
    return key.startswith("menu.") and re.fullmatch(r"[^{]*\w", str(text)) is not None


# JOINED: Choosing what to say. It has no clock and makes no sound, so the TV view is served by it too.


Json = dict[str, Any]
REMINDER_AFTER_S = 40
LID_LEFT_OPEN_S = 3  # it is also lifted on purpose, for the menu or a reload
BIG_HIT_CARDS = 5
NEWS_KEEPS_S = 15
EVERY_TOPIC: tuple[Topic, ...] = get_args(Topic)

# Each urgent event's topic, and the urgent topics that it ends. A question is being timed, so
# nothing may keep it waiting.
_URGENT: dict[str, tuple[Topic, tuple[Topic, ...]]] = {
    "asked": ("question", ("question", "announcement", "fault", "refusal")),
    "announced": ("announcement", ("announcement", "fault", "refusal")),
    "sound-set": ("announcement", ("announcement",)),
    "fault": ("fault", ("fault", "refusal")),
    "refused": ("refusal", ("refusal",)),
}
_NEEDS_DOING = {"put-back", "given-back", "beyond-reach", "press-by-hand", "take-by-hand"}
_NEWS = {
    "went-out",
    "scored",
    "tied",
    "won",
    "game-started",
    "round-started",
    "hands-passed",
    *_NEEDS_DOING,
}
_PLAIN_TO_SEE = {"played", "started", "aimed", "hand-scored", "drawn-by-hand"}
_EFFECTS = {"hit": "hit", "called": "call", "caught": "call", "went-out": "call", "won": "win"}


class Commentator:
    """Turns the stream's messages into lines.

    A move is all that happens until the table is at rest again. Its lines follow one another,
    and the next move's end them.
    """

    def __init__(self) -> None:
        self.script = Script(ENGLISH)
        self._state: Json = {}
        self._previous: Json = {}  # the move's latest event
        self._move_has_line = self._move_threw_cards = False
        self._level = "off"
        self._hits_told: dict[str, float] = {}
        self._scores: dict[str, int] | None = None
        self._reload_told = False
        self._waiting_for: object = None

    def hear(self, message: StreamMessage) -> list[VoiceLine]:
        match message:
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
            if self._level == "caller" or kind in _NEEDS_DOING:
                text, effect = self._text(event), _effect(event)
                if text:
                    yield self._call(text, effect, is_news=kind in _NEWS)
                elif effect:
                    yield VoiceLine("call", effect=effect)
            self._previous = event

    def _urgent(self, event: Json) -> VoiceLine:
        (topic, ends), effect = _URGENT[event["type"]], event.get("effect")
        if not event["text"]:
            return VoiceLine(topic, effect=effect)
        text = self.script.without_held_count(event["text"])
        if text == self.script.wording.say(Message("fault.lid-open")):  # so no cards are held
            if topic == "fault":
                later = VoiceLine(topic, text, drops=ends, cuts=ends, delay_s=LID_LEFT_OPEN_S)
                return later._replace(keeps_s=NEWS_KEEPS_S)
            ends = (*ends, "fault")
        cuts: tuple[Topic, ...] = (*ends, "call", "reminder")
        return VoiceLine(
            topic, text, effect, urgent=True, drops=ends, cuts=cuts, keeps_s=NEWS_KEEPS_S
        )

    def _call(self, text: str, effect: str | None = None, *, is_news: bool) -> VoiceLine:
        line = VoiceLine(
            "call", text, effect, cuts=() if self._move_has_line else ("call", "reminder")
        )
        self._move_has_line = True
        return line._replace(keeps_s=NEWS_KEEPS_S) if is_news else line

    def _text(self, event: Json) -> str | None:
        """A game's own events, and others with no line here, have their `text`."""
        say, player = self.script.say, event.get("player") or ""
        match kind := event["type"]:
            case "played" | "undone" | "round-started" | "game-started":
                self._hits_told.clear()
            case "skipped" | "went-out" | "won":
                return say(kind, player=player)
            case "called" | "caught":
                return say(kind, player=player, word=event["word"])
            case "reversed":
                return say(kind, direction=Message(f"side.{event['direction']}"))
            case "color-called" if self.script.wording.knows(f"color.{event['color']}"):
                return say(kind, color=Message(f"color.{event['color']}"))
            case "scored" if player:
                return say(kind, player=player, count=event["points"])
            case "totals":
                self._scores = event["scores"]  # for after the winner, who comes next
            case "penalized":
                return self._penalty(event)
            case "stacked":
                unit = "drinks" if event["unit"] == "shots" else event["unit"]
                count, word = event["amount"], self._state["drinks_word"]
                drinks = f"{count} {self._state['drink'] if count == 1 else word}"
                debt = drinks if unit == "drinks" else Message(unit, count=count)
                return self._because() + say(kind, player=player, debt=debt)
            case "hit" if self._hits_told.get(player, 0) > 0:
                self._hits_told[player] -= 1
            case "hit" if player:
                return say(kind, player=player)
            case "thrown":
                return self._result(event)
        return None if kind in _PLAIN_TO_SEE else event["text"]

    def _penalty(self, event: Json) -> str:
        player, until_cards = event["player"], event["until_cards"]
        told = self._hits_told.get(player, 0)
        self._hits_told[player] = math.inf if until_cards else told + event["hits"]
        name = "penalized.until-cards" if until_cards else "penalized"
        return self._because() + self.script.say(name, player=player, count=event["hits"])

    def _because(self) -> str:
        """The card that has just been laid, if one has."""
        face = f"face.{self._previous.get('card', '').rpartition(' ')[2]}"
        if not self.script.wording.knows(face):
            return ""
        return self.script.say("because", face=Message(face)) + " "

    def _result(self, thrown: Json) -> str | None:
        """Only now, with the cards on the table, is a hit's number told."""
        player, cards = thrown["player"], thrown["cards"]
        self._move_threw_cards |= cards > 0
        if thrown["estimate"] or not thrown["finished"]:
            return None
        if thrown["kind"] == "throw":
            is_draw = player and self._state["phase"] == "play" and self._state["turn"]
            return self.script.say("drew", player=player, count=cards) if is_draw else None
        hits_to_come = self._hits_told.get(player, 0)
        if cards and hits_to_come == math.inf:
            del self._hits_told[player]
        if cards >= BIG_HIT_CARDS:
            return self.script.say("big-hit", count=cards)
        return None if self._move_threw_cards or hits_to_come else self.script.say("blank")

    def _on_state(self, state: Json) -> Iterator[VoiceLine]:
        self._state, self._level = state, state["sound"]["level"]
        if state["language"] != self.script.wording.language:
            self.script = Script(state["language"])
        self.script.wording = self.script.wording._replace(house=tuple(state.get("house", ())))
        if self._level == "off":
            yield stop_topics(*EVERY_TOPIC)
        if scores := self._scores:
            self._scores = None
            ranked = sorted(scores.items(), key=lambda score: -score[1])
            each = (Message("voice.score", player=name, points=points) for name, points in ranked)
            yield self._call(self.script.say("totals", scores=WordList(each, "and")), is_news=True)
        if state["reload"] and not (self._reload_told or state["busy"]) and self._level != "off":
            self._reload_told = True
            if not state["fault"]:
                yield self._call(self.script.say("reload"), is_news=True)
        self._reload_told &= state["reload"]
        yield from self._reminder(state)
        if not state["busy"]:
            self._previous = {}
            self._move_has_line = self._move_threw_cards = False

    def _reminder(self, state: Json) -> Iterator[VoiceLine]:
        """One for each thing that the table waits for. Play withdraws it before it is due."""
        waits = state["phase"] == "play" and state["turn"] and self._level != "off"
        waits = waits and not (state["fault"] or state.get("question"))
        waiting_for = (state["marks"]["turn"], state["prompt"]) if waits else None
        if waiting_for != self._waiting_for:
            self._waiting_for = None if state["busy"] else waiting_for
            text = self._whose_turn(state) if self._waiting_for else None
            yield VoiceLine("reminder", text, drops=("reminder",), delay_s=REMINDER_AFTER_S)

    def _whose_turn(self, state: Json) -> str:
        usual = self.script.wording.say(Message("prompt.turn", player=state["turn"]))
        prompt: str = state["prompt"]
        return self.script.say("reminder", player=state["turn"]) if prompt == usual else prompt


def _effect(event: Json) -> str | None:
    if event["type"] == "thrown":
        is_blank = event["kind"] == "hit" and event["finished"] and not event["cards"]
        return "blank" if is_blank else None
    return _EFFECTS.get(event["type"])
