"""The menu's entries for a table's own way to play: rules, gentle hits, and plain points."""

from collections.abc import Iterator
from contextlib import suppress
from typing import cast

from launcher.buttons.conversation import Cancelled, Conversation
from launcher.buttons.lineups import start_as
from launcher.table.question import HowMany, Option, Which, Who
from launcher.table.seats import player_options
from rules.engine.scoring import FIRST_OUT, LOWEST_WINS
from rules.games import GAMES, rulebook_of
from rules.odds import PRESETS
from rules.rulebook import Rulebook
from rules.state import Game
from rules.wording import Message

MOST_DRAWN, MOST_POINTS = 20, 999
_START = "start"
_RULED_OUT_BY = {FIRST_OUT: LOWEST_WINS, LOWEST_WINS: FIRST_OUT}


async def toggle_gentle(talk: Conversation, game: Game) -> None:
    player = await _who(talk, game, Message("menu.gentle.who"))
    if player in game.gentle:
        await talk.do(Message("event.gentle-set.off", player=player), ["gentle", player, "--off"])
    else:
        await talk.do(Message("menu.gentle.doing", player=player), ["gentle", player])


async def draw_cards(talk: Conversation, game: Game) -> None:
    player = await _who(talk, game, Message("page.ask.draw"))
    how_many = HowMany(Message("page.ask.draw-how-many", player=player), 1, MOST_DRAWN)
    cards = cast(int, await talk.ask(how_many))
    doing = Message("event.draws", player=player, count=cards)
    await talk.do(doing, ["draw", player, f"--cards={cards}"], lid_shut=True)


async def change_points(talk: Conversation, game: Game, *, adds: bool) -> None:
    player = await _who(talk, game, Message("menu.points.who"))
    name = "add-points" if adds else "take-points"
    while True:
        how_many = HowMany(Message("menu.points.how-many", player=player), 0, MOST_POINTS)
        points = cast(int, await talk.ask(how_many))
        doing = Message(f"menu.{name}.doing", player=player, count=points)
        with suppress(Cancelled):  # a miscount: ask again
            return await talk.do(doing, ["score", player, str(points if adds else -points)])


async def other_rules(talk: Conversation, last: Game) -> None:
    """Last time's players, with a game, house rules and odds that are chosen afresh."""
    is_exact = not talk.seen.settings.toy_picks_count
    books = {name: next(iter(editions.values())) for name, editions in GAMES.items()}
    books[last.name] = rulebook_of(last)
    games = (
        Option(n, book.title) for n, book in books.items() if is_exact or not book.draws_exactly
    )
    book = books[str(await talk.ask(Which(Message("menu.game"), tuple(games))))]
    house, odds = [rule for rule in last.house if rule in book.house_rules], None
    has_odds = is_exact and not book.draws_exactly
    while book.house_rules or has_odds:
        options = (*_rule_options(book, house), *(_odds_options(odds) if has_odds else ()))
        chosen = str(await talk.ask(Which(Message("menu.other-rules.which"), options)))
        if chosen == _START:
            break
        if chosen in house:
            house.remove(chosen)
        elif chosen in book.house_rules:
            house = [*(rule for rule in house if rule != _RULED_OUT_BY.get(chosen)), chosen]
        else:
            odds = chosen
    cards = book.hand_size
    if not book.faces:  # only the table knows what its game deals
        cards = cast(int, await talk.ask(HowMany(Message("menu.other-rules.cards"), 1, MOST_DRAWN)))
    words = [f"--edition={book.edition}", f"--cards={cards}", *(f"--house={r}" for r in house)]
    await start_as(talk, last, book.name, [*words, f"--odds={odds}"] if odds else words)


def _rule_options(book: Rulebook, house: list[str]) -> Iterator[Option]:
    yield Option(_START, Message("menu.other-rules.start"))
    for rule in book.house_rules:
        turn = "menu.other-rules.off" if rule in house else "menu.other-rules.on"
        yield Option(rule, Message(turn, rule=Message(f"house.{rule}.title")))


def _odds_options(chosen: str | None) -> Iterator[Option]:
    for name in PRESETS:
        if name != chosen:
            yield Option(name, Message("terms.odds", odds=Message(f"odds.{name}")))


async def _who(talk: Conversation, game: Game, words: Message) -> str:
    return str(await talk.ask(Who(words, player_options(game, talk.seen.settings, game.players))))
