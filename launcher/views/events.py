"""Events as JSON, and the `did` and `say` that are drawn from them."""

from collections.abc import Iterable

from launcher.table import events
from launcher.table.event_bus import NumberedEvent
from launcher.views.shapes import EventJson, StepJson
from rules.cards import Card
from rules.wording import Message, Translator


def event_json(numbered: NumberedEvent, wording: Translator) -> EventJson:
    n, event = numbered.n, numbered.event
    data: EventJson = {"n": n, "type": event.type}
    for name, value in event.fields().items():
        if isinstance(value, Message):
            data[name] = wording.say(value)
        elif isinstance(value, tuple):
            data[name] = str(value) if isinstance(value, Card) else list(value)
        else:
            data[name] = value
    data["text"] = None if event.telling == "silent" else wording.say(event.message()) or None
    return data


def news(told: Iterable[NumberedEvent], wording: Translator) -> list[str]:
    return [wording.say(one.event.message()) for one in told if one.event.telling == "news"]


def steps(told: Iterable[NumberedEvent]) -> list[StepJson]:
    did: list[StepJson] = []
    for numbered in told:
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
