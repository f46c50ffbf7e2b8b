"""Starting a game from the menu: choosing its players, their chairs, the game and its rules."""

from collections.abc import Iterator, Sequence
from typing import cast

from launcher.buttons.conversation import Conversation, Ended
from launcher.config.settings import Settings
from launcher.table.question_types import HowMany, Option, Which, WhoElse
from rules.engine.seating import MAX_PLAYERS, MIN_PLAYERS
from rules.games import GAMES, every_rulebook, rulebook_of
from rules.house_rules import exclusions
from rules.odds import PRESETS
from rules.rulebook import Rulebook
from rules.state import Game
from rules.wording import Message, Translator

CASUAL = "casual"
SITTING_DOWN_S = 30.0
MOST_CARDS = 20
_START = "start"
_CASUAL_LABEL = Message("menu.game.casual")


async def same_players(conversation: Conversation, last: Game) -> None:
    await _choose_game_and_start(conversation, last.players, _same_chairs(conversation, last))


def _same_chairs(conversation: Conversation, last: Game) -> Sequence[int]:
    """Last time's chairs, or none if they were not chosen or no longer exist."""
    chairs = [last.chair_of.get(player, 0) for player in last.players]
    calibrated = conversation.seen.settings.turntable.seat_angles_deg
    # If no chairs are named, the players are spread evenly, as they were last time.
    were_named = len(chairs) < len(last.chairs_deg)
    still_there = all(1 <= chair <= (len(calibrated) or MAX_PLAYERS) for chair in chairs)
    return chairs if were_named and still_there else ()


async def new_players(conversation: Conversation) -> None:
    settings, last = conversation.seen.settings, conversation.seen.lineup
    calibrated = len(settings.turntable.seat_angles_deg)
    with_buttons = min(len(settings.pins.seats), calibrated or MAX_PLAYERS)
    if with_buttons < MIN_PLAYERS:
        how_many = HowMany(Message("menu.new-players.how-many"), MIN_PLAYERS, MAX_PLAYERS)
        count = cast(int, await conversation.ask(how_many))
        await _choose_game_and_start(conversation, list(_names(settings, None, count).values()), ())
        return
    names = _names(settings, last, with_buttons)
    seats = tuple(Option(chair, name, button=chair) for chair, name in names.items())
    who = WhoElse(Message("menu.new-players.who"), seats)
    chairs = cast(tuple[int, ...], await conversation.ask(who, SITTING_DOWN_S))
    if len(chairs) < MIN_PLAYERS:
        conversation.say(Message("menu.new-players.too-few"))
        raise Ended
    await _choose_game_and_start(conversation, [names[chair] for chair in chairs], chairs)


def _names(settings: Settings, last: Game | None, chairs: int) -> dict[int, str]:
    """For each chair, whoever sat there last time, or else "Player 3" in the table's language."""
    sat_in = {last.chair_of.get(player): player for player in last.players} if last else {}
    translator, names = Translator(settings.table.language), {}
    taken = {name.casefold() for name in sat_in.values()}
    for chair in range(1, chairs + 1):
        # The name Player 3 may be taken by somebody who now sits in another chair.
        numbers = (chair, *range(MAX_PLAYERS + 1, 3 * MAX_PLAYERS))
        made = (translator.say(Message("menu.player", number=number)) for number in numbers)
        names[chair] = sat_in.get(chair) or next(n for n in made if n.casefold() not in taken)
        taken.add(names[chair].casefold())
    return names


async def other_rules(conversation: Conversation, last: Game) -> None:
    """Start a game for last time's players, who choose the game, its house rules and its odds."""
    is_exact = not conversation.seen.settings.toy_picks_count
    books = {name: next(iter(editions.values())) for name, editions in GAMES.items()}
    books[last.name] = rulebook_of(last)
    games = (Option(name, b.title) for name, b in books.items() if is_exact or not b.draws_exactly)
    book = books[str(await conversation.ask(Which(Message("menu.game"), tuple(games))))]
    house, odds = [rule for rule in last.house if rule in book.house_rules], None
    has_odds = is_exact and not book.draws_exactly
    while book.house_rules or has_odds:
        options = (*_rule_options(book, house), *(_odds_options(odds) if has_odds else ()))
        chosen = str(await conversation.ask(Which(Message("menu.other-rules.which"), options)))
        if chosen == _START:
            break
        if chosen in house:
            house.remove(chosen)
        elif chosen in book.house_rules:
            excluded = exclusions(book.house_rules)[chosen]
            house = [*(rule for rule in house if rule not in excluded), chosen]
        else:
            odds = chosen
    cards = book.hand_size
    if not book.faces:  # The Launcher does not know this game, so the players say what it deals.
        how_many = HowMany(Message("menu.other-rules.cards"), 1, MOST_CARDS)
        cards = cast(int, await conversation.ask(how_many))
    words = [f"--edition={book.edition}", f"--cards={cards}", *(f"--house={r}" for r in house)]
    words += [f"--odds={odds}"] if odds else []
    await _start(conversation, book.name, last.players, _same_chairs(conversation, last), words)


def _rule_options(book: Rulebook, house: list[str]) -> Iterator[Option]:
    yield Option(_START, Message("menu.other-rules.start"))
    for rule in book.house_rules:
        turn = "menu.other-rules.off" if rule in house else "menu.other-rules.on"
        yield Option(rule, Message(turn, rule=Message(f"house.{rule}.title")))


def _odds_options(chosen: str | None) -> Iterator[Option]:
    for name in PRESETS:
        if name != chosen:
            yield Option(name, Message("terms.odds", odds=Message(f"odds.{name}")))


async def _choose_game_and_start(
    conversation: Conversation, players: Sequence[str], chairs: Sequence[int]
) -> None:
    games = list(_games_to_offer(conversation.seen.lineup))
    options = tuple(option for option, _ in games)
    chosen = (
        await conversation.ask(Which(Message("menu.game"), options))
        if games[1:]
        else options[0].value
    )
    name, *rules = next(words for option, words in games if option.value == chosen)
    await _start(conversation, name, players, chairs, rules)


async def _start(
    conversation: Conversation,
    game: str,
    players: Sequence[str],
    chairs: Sequence[int],
    options: Sequence[str],
) -> None:
    line = ["new", game, *players]
    if chairs:
        line += ["--chairs", ",".join(map(str, chairs))]
    doing = Message("menu.new.doing", count=len(players))
    await conversation.announce_and_run(doing, [*line, *options])


def _games_to_offer(last: Game | None) -> Iterator[tuple[Option, list[str]]]:
    """Each game's option and words: casual play, last time's game, and the packages' games."""
    played = last and rulebook_of(last)
    if not played or played.refereed:
        yield Option(CASUAL, _CASUAL_LABEL), [CASUAL]
    if last and played and not (played.package and played.package.problem):
        yield Option(last.name, _label(played)), [last.name, *_options_of(last)]
    for book in every_rulebook():
        if book.package and not book.package.problem and book is not played:
            option = Option(f"{book.name}.{book.edition}", _label(book))
            yield option, [book.name, f"--edition={book.edition}"]


def _label(book: Rulebook) -> Message:
    if book.name == CASUAL:
        return _CASUAL_LABEL
    is_added_edition = book.package and book.edition != "standard"
    title = Message(f"edition.{book.edition}.title") if is_added_edition else book.title
    return Message("menu.game.refereed", title=title) if book.refereed else title


def _options_of(game: Game) -> list[str]:
    target = [f"--target={game.target}"] if game.target else []
    house = [f"--house={rule}" for rule in game.house]
    odds = [f"--odds={game.odds}"] if game.odds else []
    return [f"--edition={game.edition}", f"--cards={game.hand_size}", *target, *house, *odds]
