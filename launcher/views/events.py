"""Events as JSON, and a result's `did` and `say`, which are made from its events."""

from collections.abc import Iterable

from launcher.table import events
from launcher.table.event_bus import NumberedEvent
from launcher.views.shapes import EventJson, StepJson
from rules.cards import Card
from rules.wording import Message, Translator

KEPT_EVENTS = 4096  # A client can catch up on this many events.


def event_json(numbered: NumberedEvent, translator: Translator) -> EventJson:
    event = numbered.event
    data: EventJson = {"n": numbered.n, "type": event.type}
    for name, value in event.fields().items():
        if isinstance(value, Message):
            data[name] = translator.say(value)
        elif isinstance(value, tuple):
            data[name] = str(value) if isinstance(value, Card) else list(value)
        else:
            data[name] = value
    data["text"] = None if event.prominence == "silent" else translator.say(event.message()) or None
    return data


def news_sentences(numbered_events: Iterable[NumberedEvent], translator: Translator) -> list[str]:
    return [
        translator.say(one.event.message())
        for one in numbered_events
        if one.event.prominence == "news"
    ]


def steps_json(numbered_events: Iterable[NumberedEvent]) -> list[StepJson]:
    did: list[StepJson] = []
    for numbered in numbered_events:
        event = numbered.event
        match event:
            case events.Aimed(player, angle, for_cards):
                did.append({"do": "aim", "player": player})
                if not for_cards:
                    did[-1]["angle"] = angle
            case events.HitBegun(player):
                did.append({"do": "hit", "player": player, "cards": 0})
            case events.ThrowBegun(player):
                did.append({"do": "throw", "player": player, "cards": 0})
            case events.CardLanded():
                did[-1]["cards"] += 1
            case events.Thrown(cards=cards):
                did[-1]["cards"] = cards
            case events.DrawnByHand(player, cards):
                did.append({"do": "draw", "player": player, "cards": cards})
            case events.TakeByHand(players, cards):
                did += [{"do": "draw", "player": who, "cards": cards} for who in players or [None]]
            case events.PressByHand(players, hits):
                did += [{"do": "press", "player": who, "hits": hits} for who in players or [None]]
            case events.PressReported(player):
                did.append({"do": "hit", "player": player, "cards": 0, "estimate": True})
            case events.PutBack(player, cards):
                did.append({"do": "put-back", "player": player, "cards": cards})
        if isinstance(event, events.Thrown | events.DrawnByHand) and event.estimate:
            did[-1]["estimate"] = True
    return did
