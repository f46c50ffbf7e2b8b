"""Starting a game from the menu: with last time's players, or with whoever sits down."""

from collections.abc import Iterator, Sequence
from typing import cast

from launcher.buttons.conversation import Conversation, Ended
from launcher.config.settings import Settings
from launcher.table.question_types import HowMany, Option, Which, WhoElse
from rules.engine.seating import MAX_PLAYERS, MIN_PLAYERS
from rules.games import every_rulebook, rulebook_of
from rules.rulebook import Rulebook
from rules.state import Game
from rules.wording import Message, Translator

NEEDS_NO_PHONE = "casual"
SITTING_DOWN_S = 30.0
_CASUAL = Message("menu.game.casual")


async def same_players(talk: Conversation, last: Game) -> None:
    await _start(talk, last.players, _same_chairs(talk, last))


async def start_as(talk: Conversation, last: Game, game: str, options: Sequence[str]) -> None:
    """Last time's players, where they sat, in this game."""
    await _begin(talk, game, last.players, _same_chairs(talk, last), options)


def _same_chairs(talk: Conversation, last: Game) -> Sequence[int]:
    chairs = [last.chair_of.get(player, 0) for player in last.players]
    calibrated = talk.seen.settings.turntable.seat_angles_deg
    # With none named, chairs that are not calibrated are spread evenly, as they were last time.
    were_named = len(chairs) < len(last.chairs_deg)
    still_there = all(1 <= chair <= (len(calibrated) or MAX_PLAYERS) for chair in chairs)
    return chairs if were_named and still_there else ()


async def new_players(talk: Conversation) -> None:
    settings, last = talk.seen.settings, talk.seen.lineup
    calibrated = len(settings.turntable.seat_angles_deg)
    with_buttons = min(len(settings.pins.seats), calibrated or MAX_PLAYERS)
    if with_buttons < MIN_PLAYERS:
        how_many = HowMany(Message("menu.new-players.how-many"), MIN_PLAYERS, MAX_PLAYERS)
        count = cast(int, await talk.ask(how_many))
        await _start(talk, list(_names(settings, None, count).values()), ())
        return
    names = _names(settings, last, with_buttons)
    seats = tuple(Option(chair, name, button=chair) for chair, name in names.items())
    who = WhoElse(Message("menu.new-players.who"), seats)
    chairs = cast(tuple[int, ...], await talk.ask(who, SITTING_DOWN_S))
    if len(chairs) < MIN_PLAYERS:
        talk.say(Message("menu.new-players.too-few"))
        raise Ended
    await _start(talk, [names[chair] for chair in chairs], chairs)


def _names(settings: Settings, last: Game | None, chairs: int) -> dict[int, str]:
    """For each chair, whoever sat there last time, or else "Player 3" in the table's language."""
    sat_in = {last.chair_of.get(player): player for player in last.players} if last else {}
    wording, names = Translator(settings.table.language), {}
    taken = {name.casefold() for name in sat_in.values()}
    for chair in range(1, chairs + 1):
        numbers = (chair, *range(MAX_PLAYERS + 1, 3 * MAX_PLAYERS))  # Player 3 may have moved
        made = (wording.say(Message("menu.player", number=number)) for number in numbers)
        names[chair] = sat_in.get(chair) or next(n for n in made if n.casefold() not in taken)
        taken.add(names[chair].casefold())
    return names


async def _start(talk: Conversation, players: Sequence[str], chairs: Sequence[int]) -> None:
    games = list(_games(talk.seen.lineup))
    options = tuple(option for option, _ in games)
    chosen = await talk.ask(Which(Message("menu.game"), options)) if games[1:] else options[0].value
    name, *rules = next(words for option, words in games if option.value == chosen)
    await _begin(talk, name, players, chairs, rules)


async def _begin(
    talk: Conversation,
    game: str,
    players: Sequence[str],
    chairs: Sequence[int],
    options: Sequence[str],
) -> None:
    line = ["new", game, *players]
    if chairs:
        line += ["--chairs", ",".join(map(str, chairs))]
    await talk.do(Message("menu.new.doing", count=len(players)), [*line, *options])


def _games(last: Game | None) -> Iterator[tuple[Option, list[str]]]:
    """One that needs no phone; last time's, with its rules; and those of the owner's packages."""
    played = last and rulebook_of(last)
    if not played or played.refereed:
        yield Option(NEEDS_NO_PHONE, _CASUAL), [NEEDS_NO_PHONE]
    if last and played and not (played.package and played.package.problem):
        yield Option(last.name, _label(played)), [last.name, *_rules_of(last)]
    for book in every_rulebook():
        if book.package and not book.package.problem and book is not played:
            option = Option(f"{book.name}.{book.edition}", _label(book))
            yield option, [book.name, f"--edition={book.edition}"]


def _label(book: Rulebook) -> Message:
    if book.name == NEEDS_NO_PHONE:
        return _CASUAL
    is_added_edition = book.package and book.edition != "standard"
    title = Message(f"edition.{book.edition}.title") if is_added_edition else book.title
    return Message("menu.game.refereed", title=title) if book.refereed else title


def _rules_of(game: Game) -> list[str]:
    target = [f"--target={game.target}"] if game.target else []
    house = [f"--house={rule}" for rule in game.house]
    odds = [f"--odds={game.odds}"] if game.odds else []
    return [f"--edition={game.edition}", f"--cards={game.hand_size}", *target, *house, *odds]
