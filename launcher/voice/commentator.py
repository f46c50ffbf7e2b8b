"""Choosing what to say about the game. This has no clock and makes no sound."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, get_args

from launcher.client.messages import StreamMessage
from launcher.voice.lines import Topic, VoiceLine, stop_topics
from launcher.voice.script import Script
from rules.wording import ENGLISH, Message, WordList

Json = dict[str, Any]
REMINDER_AFTER_S = 40
LID_LEFT_OPEN_S = 3  # The lid is also lifted briefly on purpose, for the menu or a reload.
BIG_HIT_CARDS = 5
IMPORTANT_EXPIRES_AFTER_S = 15
DEAL_PROMPT_EXPIRES_AFTER_S = 60  # The scores of ten players take a long time to say.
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
_NOT_SPOKEN = {"played", "started", "color-called", "aimed", "hand-scored", "drawn-by-hand"}
_EFFECTS = {"hit": "hit", "called": "call", "caught": "call", "went-out": "call", "won": "win"}
_MOVE_TOPICS: tuple[Topic, ...] = ("call", "opener")
# Whatever is still to be said about a card is said before any of these.
_AFTER_A_CARD = {"played", "started", "undone", "hit", "throw"}


class Commentator:
    """The part that turns the event stream's messages into voice lines.

    A move here is all that happens until the table is idle again. The lines of one move are said
    in order, and those of the next move interrupt them. An action card's name goes before the
    move's first line, and a wild card's colour after its victim, who needs the warning.
    """

    def __init__(self) -> None:
        self.script = Script(ENGLISH)
        self._state: Json = {}
        self._move_has_begun = self._move_has_line = self._move_threw_cards = False
        self._card: str | None = None  # These three are kept until it is time to say them.
        self._color: str | None = None
        self._remark: Json | None = None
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
                self._card = self._color = self._remark = None
                return [stop_topics(*EVERY_TOPIC)]
        return []

    def _on_event(self, event: Json) -> Iterator[VoiceLine]:
        kind = event["type"]
        if kind in _URGENT:
            yield self._urgent(event)
        elif kind in ("answered", "fault-cleared"):
            yield stop_topics("question" if kind == "answered" else "fault")
        elif kind == "remark":
            self._remark = event if self._level == "caller" else None
        else:
            yield from self._on_move(event)

    def _on_move(self, event: Json) -> Iterator[VoiceLine]:
        kind = event["type"]
        self._remark = None  # If no state came between two moves, the first one's remark is stale.
        if not self._move_has_begun:
            self._move_has_begun = True
            yield VoiceLine("call", drops=_MOVE_TOPICS)
        if kind in _AFTER_A_CARD:
            yield from self._unsaid_about_card()
        if kind == "card-landed":
            yield VoiceLine("call", drops=("opener",))  # It is too late to say "Look out".
        if self._level == "caller" or kind in _INSTRUCTIONS:
            text, effect = self._text(event), _effect(event)
            if text:
                line = self._call(text, effect, is_important=kind in _IMPORTANT)
                yield replace(line, topic="opener") if kind == "hit" else line
            elif effect:
                yield VoiceLine("call", effect=effect)

    def _urgent(self, event: Json) -> VoiceLine:
        (topic, ends), effect = _URGENT[event["type"]], event.get("effect")
        if not event["text"]:
            return VoiceLine(topic, effect=effect)
        text = self.script.without_held_count(event["text"])
        # This matches only an open lid with no cards held, since held cards lengthen the text.
        if text == self.script.translator.say(Message("fault.lid-open")):
            if topic == "fault":
                later = VoiceLine(topic, text, drops=ends, cuts=ends, delay_s=LID_LEFT_OPEN_S)
                return replace(later, keeps_s=IMPORTANT_EXPIRES_AFTER_S)
            ends = (*ends, "fault")
        cuts: tuple[Topic, ...] = (*ends, *_MOVE_TOPICS, "reminder")
        return VoiceLine(
            topic,
            text,
            effect,
            urgent=True,
            drops=ends,
            cuts=cuts,
            keeps_s=IMPORTANT_EXPIRES_AFTER_S,
        )

    def _call(self, text: str, effect: str | None = None, *, is_important: bool) -> VoiceLine:
        if self._card:
            text, self._card = f"{self._card} {text}".strip(), None
        cuts: tuple[Topic, ...] = () if self._move_has_line else (*_MOVE_TOPICS, "reminder")
        line = VoiceLine("call", text, effect, cuts=cuts)
        self._move_has_line = True
        return replace(line, keeps_s=IMPORTANT_EXPIRES_AFTER_S) if is_important else line

    def _unsaid_about_card(self) -> Iterator[VoiceLine]:
        """The name and the called colour of the latest card, if they have not been said yet."""
        color, self._color = self._color, None
        if color or self._card:
            yield self._call(color or "", is_important=bool(color))

    def _text(self, event: Json) -> str | None:
        """What to say for an event. One with no line of its own is read from its `text`."""
        say, player = self.script.say, event.get("player") or ""
        match kind := event["type"]:
            case "played" | "started":
                self._hits_announced.clear()
                self._card = self._name_of_action(event["card"])
                if beneath := event.get("beneath"):
                    return say("discarded", player=player, count=1 + beneath)
            case "undone":
                self._hits_announced.clear()
            case "round-started" | "game-started":
                self._hits_announced.clear()
                self.script.forget_remarks()
            case "skipped" | "went-out" | "won":
                return say(kind, player=player)
            case "caught" if self._is_gentle(player):
                return say("caught.gentle", player=player, word=event["word"])
            case "called" | "caught":
                return say(kind, player=player, word=event["word"])
            case "reversed":
                return say(kind, direction=Message(f"side.{event['direction']}"))
            case "color-called" if self.script.translator.knows(f"color.{event['color']}"):
                self._color = say(kind, color=Message(f"color.{event['color']}"))
            case "color-called":
                self._color = event["text"]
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
                return say(kind, player=player, debt=debt)
            case "hit" if self._hits_announced.get(player, 0) > 0:
                self._hits_announced[player] -= 1
            case "hit" if player:
                opener = "opener.gentle" if self._is_gentle(player) else "opener"
                return self._remark_or_call(opener, "hit", event, player=player)
            case "thrown":
                return self._throw_result(event)
        return None if kind in _NOT_SPOKEN else event["text"]

    def _penalty(self, event: Json) -> str:
        player, until_cards = event["player"], event["until_cards"]
        announced = self._hits_announced.get(player, 0)
        self._hits_announced[player] = math.inf if until_cards else announced + event["hits"]
        name = "penalized.until-cards" if until_cards else "penalized"
        return self.script.say(name, player=player, count=event["hits"])

    def _name_of_action(self, card: str) -> str | None:
        """The card's name as a sentence. A number card has none."""
        face = f"face.{card.rpartition(' ')[2]}"
        knows = self.script.translator.knows(face)
        return self.script.say("because", face=Message(face)) if knows else None

    def _is_gentle(self, player: str | None) -> bool:
        """Whether the player is marked `gentle`. With no player, whether anybody is."""
        gentle = self._state.get("gentle", {})
        return player in gentle if player else bool(gentle)

    def _remark_or_call(self, remark: str, call: str, event: Json, **params: str) -> str:
        """The plain call the first time, then an unused remark, or the call if none is left."""
        script, seed = self.script, event.get("n", 0)
        fresh = script.any_remark(remark, seed, **params) if script.has_said(call) else None
        if not fresh and self._is_free_play:
            script.forget_remarks()
        return fresh or script.say(call, **params)

    @property
    def _is_free_play(self) -> bool:
        """Free play has no rounds, so its remarks repeat once all have been said."""
        return self._state.get("game") == "free"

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
            call = self.script.say("big-hit", count=cards)
            if self._is_gentle(player):
                return call
            return f"{call} {self.script.any_remark('big-hit', thrown.get('n', 0)) or ''}".strip()
        if self._move_threw_cards or hits_to_come:
            return None
        return self._remark_or_call("lucky", "blank", thrown)

    def _remark_from_table(self, remark: Json) -> Iterator[VoiceLine]:
        params = {name: remark[name] for name in ("player", "other", "count")}
        text = self.script.nth_remark(
            remark["kind"], remark["nth"], remark["seed"], may_repeat=self._is_free_play, **params
        )
        if text:
            yield self._call(text, is_important=remark["kind"] == "leader")

    def _on_state(self, state: Json) -> Iterator[VoiceLine]:
        if not self._state or state["language"] != self.script.translator.language:
            self.script = Script(state["language"])
            self.script.missed_remarks = state.get("round_had_a_hit", False)
        self._state, self._level = state, state["sound"]["level"]
        self.script.translator = self.script.translator._replace(
            house=tuple(state.get("house", ()))
        )
        yield from self._unsaid_about_card()
        if self._level == "off":
            yield stop_topics(*EVERY_TOPIC)
        if scores := self._scores:
            self._scores = None
            ranked = sorted(scores.items(), key=lambda score: -score[1])
            each = (Message("voice.score", player=name, points=points) for name, points in ranked)
            yield self._call(
                self.script.say("totals", scores=WordList(each, "and")), is_important=True
            )
        if remark := self._remark:
            self._remark = None
            yield from self._remark_from_table(remark)
        if scores and any(seat["does"] == "deal" for seat in state["seats"]):
            line = self._call(state["prompt"], is_important=True)
            yield replace(line, keeps_s=DEAL_PROMPT_EXPIRES_AFTER_S)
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
            self._move_has_begun = self._move_has_line = self._move_threw_cards = False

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
        name = "reminder.gentle" if self._is_gentle(state["turn"]) else "reminder"
        return self.script.say(name, player=state["turn"]) if prompt == usual else prompt


def _effect(event: Json) -> str | None:
    if event["type"] == "thrown":
        is_blank = event["kind"] == "hit" and event["finished"] and not event["cards"]
        return "blank" if is_blank else None
    return _EFFECTS.get(event["type"])
