"""Weather: a short game for those who cannot read numbers yet."""

from dataclasses import dataclass
from random import Random

from rules import kit
from rules.kit import Consequences, Draft, Face, Game, Message, Move, Rulebook


@dataclass(frozen=True)
class Bask(Move):
    """Pass without drawing, while the sun is out."""

    syntax = kit.Syntax("bask")
    offered = "as a claim"  # This gives it a button on the page.


def is_sunny(game: Game | Draft) -> bool:
    return game.top is not None and game.top.face == "sun"


def bask(game: Draft, book: Rulebook, move: Bask) -> Consequences:
    player = kit.end_turn(game)
    if not is_sunny(game):
        raise kit.refusal("no-sun")  # A refusal discards the changes made so far.
    return [kit.News(Message("news.basks", player=player))]


def draw(game: Draft, book: Rulebook, move: kit.Press) -> Consequences:
    return [kit.Throw(kit.end_turn(game, move.by), 1)]


def rain(game: Draft, player: str, move: kit.Play) -> Consequences:
    return [kit.Throw(game.after(player), 2)]


def bot(game: Game, book: Rulebook, cards: kit.HiddenCards, chance: Random) -> Move:
    """Bask only sometimes, because bots with nothing to play would otherwise bask for ever."""
    move = kit.usual_bot(game, book, cards, chance)
    basks = isinstance(move, kit.Press) and is_sunny(game) and chance.random() < 0.7
    return Bask() if basks else move


# Each drawing is an SVG path, on a square of 24.
SUN = "M8 12a4 4 0 1 0 8 0a4 4 0 1 0-8 0"
RAYS = "M12 2v2M12 20v2M2 12h2M20 12h2M5 5l1 1M18 18l1 1M5 19l1-1M18 6l1-1"
CLOUD = "M7 15a4 4 0 1 1 1-8a5 5 0 0 1 9 1a3.5 3.5 0 0 1 0 7z"

WEATHER = Rulebook(
    name="weather",
    colors=("orange", "purple", "teal"),
    inks={"orange": "#ff922b", "purple": "#7b2fbe", "teal": "#0b7285"},
    faces=(
        Face("sun", copies=4, drawing=SUN + RAYS),
        Face("cloud", copies=4, drawing=CLOUD),
        Face("fog", copies=4, drawing="M3 6h14M7 12h14M3 18h14"),
        Face("rain", copies=2, action=rain, drawing=f"{CLOUD}M8 19v3M12 19v3M16 19v3"),
        Face("snow", copies=2, action=kit.skip, drawing="M12 2v20M3 7l18 10M3 17L21 7"),
        Face("rainbow", copies=4, wild=True, may_start=False),
    ),
    handlers={**kit.USUAL_HANDLERS, kit.Press: draw, Bask: bask},
    hand_size=5,
    call_word="Brrr",
    draws_exactly=True,
    bot=bot,
)

EXPANSION = kit.Expansion(
    [WEATHER],
    words={
        "en": {
            "game.weather.title": "Weather",
            "game.weather.summary": "Pictures and three colours. The Launcher is the draw pile.",
            "game.weather.wild": "rainbow",
            "game.weather.how.1": "Match the top card by colour or picture, or play a Rainbow.",
            "game.weather.how.2": "Or press the button to draw one card, which ends your turn.",
            "game.weather.how.3": "Say Brrr with one card left. If you are caught, you draw two.",
            "game.weather.how.4": "The first player out wins.",
            "color.orange": "orange",
            "color.purple": "purple",
            "color.teal": "teal",
            "face.sun": "Sun",
            "face.sun.text": "While it is on top, you may bask: pass without drawing.",
            "face.cloud": "Cloud",
            "face.cloud.text": "Nothing happens.",
            "face.fog": "Fog",
            "face.fog.text": "Nothing happens.",
            "face.rain": "Rain",
            "face.rain.text": "The next player gets two cards, and then has their turn.",
            "face.snow": "Snow",
            "face.snow.text": "The next player loses their turn.",
            "face.rainbow": "Rainbow",
            "face.rainbow.text": "Goes on anything. Call a colour.",
            "help.bask": "Weather: pass without drawing, while a Sun is on top.",
            "move.bask": "Bask",
            "undo.bask": "{player}'s basking",
            "news.basks": "{player} basks in the sun.",
            "error.no-sun": "There is no Sun to bask in",
        }
    },
)
