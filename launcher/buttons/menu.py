"""The page's address, worded so that whoever hears it can type it."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple, cast
from urllib.parse import urlsplit

from launcher.appliance.address import ip_address_in
from launcher.buttons.conversation import WAIT_S, Cancelled, Conversation, Ended
from launcher.buttons.new_game import new_players, same_players, start_as
from launcher.machine.rig import Fault
from launcher.table.question_types import YES, HowMany, Option, Which, Who, YesNo
from launcher.table.requests import Snapshot
from launcher.table.seats import player_options
from rules.engine.rounds import FIRST_OUT, LOWEST_WINS, needs_reload, score_unit, unscored
from rules.games import GAMES, rulebook_of
from rules.odds import PRESETS
from rules.offers import dealt_to, offers
from rules.rulebook import Rulebook
from rules.state import Game
from rules.wording import Message, WordList


def spoken_address(address: str) -> Message:
    """Digit by digit, since "a hundred and ninety-two" is slow to type, and in German backwards."""
    number = ip_address_in(address)
    if number is None or ":" in number:
        return Message("menu.address.none")
    a, b, c, d, port = map(" ".join, (*number.split("."), str(urlsplit(address).port)))
    spelt = Message("door.spelt", a=a, b=b, c=c, d=d, port=port)
    return Message("menu.address.is", address=spelt)


# JOINED: The menu's entries for a table's own way to play: rules, gentle hits, and plain points.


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


# JOINED: The spoken menu: what it offers, likeliest first, and the commands that each entry comes to.


BETWEEN_ROUNDS_S = 60.0  # people are adding up, or shuffling
SAYING_A_LINE_S = 1.7
MOST_POINTS = 999


class MenuEntry(NamedTuple):
    """One thing that the menu offers. If it `leads_on`, the menu comes back with the next step."""

    name: str
    label: Message
    act: Callable[[], Awaitable[None]]
    leads_on: bool = False


async def run_menu(talk: Conversation) -> None:
    heading, seconds = Message("menu"), WAIT_S
    with suppress(Ended):
        while True:
            entries = {entry.name: entry for entry in Menu(talk).entries()}
            options = tuple(Option(entry.name, entry.label) for entry in entries.values())
            chosen = entries[str(await talk.ask(Which(heading, options), seconds))]
            await chosen.act()
            game = talk.seen.game
            if game is None or not _goes_on(chosen, game, talk.seen):
                return
            is_scored = game.rounds and game.phase != "score" and not game.entered
            lines = 4 + len(game.players) if is_scored else 1
            await talk.pause(SAYING_A_LINE_S * lines)  # a question would cut the news short
            heading, seconds = Message("menu.next"), BETWEEN_ROUNDS_S


def _goes_on(chosen: MenuEntry, game: Game, now: Snapshot) -> bool:
    """Whether there is a next step to offer: the points, or the deal."""
    if not chosen.leads_on or game.winner or now.held:
        return False
    return game.phase == "score" or now.settings.can_deal


class Menu:
    """The entries for the table as the conversation sees it."""

    def __init__(self, talk: Conversation) -> None:
        self._talk, self._settings, self._now = talk, talk.seen.settings, talk.seen

    def entries(self) -> Iterator[MenuEntry]:
        now, game, talk = self._now, self._now.game, self._talk
        is_on = game is not None and not game.winner
        if now.held:
            yield self._command("by-hand", "resume", "--by-hand")
            yield self._command("skip-held", "resume", "--skip")
        elif now.fault in (Fault.NO_CARDS, Fault.INTERRUPTED):
            yield self._command("resume", "resume")
        if not is_on:
            yield from self._new_games()
        elif game and not now.held:
            yield from self._in_a_round(game)
        if now.undoable:
            what = now.undoable.what
            undo = partial(talk.do, Message("menu.undo.doing", what=what), ["undo"])
            yield MenuEntry("undo", Message("menu.undo", what=what), undo)
        if game and score_unit(game, rulebook_of(game)) == "points":
            yield _entry("scores", partial(self._say_scores, game))
        if is_on:
            yield from self._new_games()
        yield from self._house_entries()
        if now.host.has_daemon:
            yield _entry("address", self._say_address)
        if now.host.can_switch_off:
            yield _entry("switch-off", self._switch_off)
        yield _entry("nothing", self._leave)

    def _in_a_round(self, game: Game) -> Iterator[MenuEntry]:
        can = offers(game)
        hit, catch, out = (cast(list[str], can.get(n, [])) for n in ("hit", "catch", "out"))
        can_deal = bool(dealt_to(game)) and self._settings.can_deal
        if unscored(game):
            yield _entry("count", self._count_points, leads_on=True)
            zeros = (["score", player, "0"] for player in unscored(game))
            skip = partial(self._talk.do, Message("menu.no-points.doing"), *zeros)
            yield _entry("no-points", skip, leads_on=True)
        if can_deal and game.undealt:
            yield self._command("deal", "deal", lid_shut=True)
        if can.get("draw"):
            for name, adds in (("add-points", True), ("take-points", False)):
                change = partial(change_points, self._talk, game, adds=adds)
                yield _entry(name, change, leads_on=True)
            yield _entry("draw", partial(draw_cards, self._talk, game))
        if out:
            yield _entry("out", partial(self._about, game, "out", out, "out"), leads_on=True)
        if hit:  # also while scoring, since the last card may have been a Hit 2
            two_hits = partial(self._about, game, "two-hits", hit, "hit", "--times=2")
            yield _entry("two-hits", two_hits, leads_on=game.phase == "score")
        if catch:
            yield _entry("catch", partial(self._about, game, "catch", catch, "catch"))
        # Where it turns itself, the big button alone cannot say whose hit it is.
        with_no_button = [o for o in player_options(game, self._settings, hit) if not o.button]
        if with_no_button and self._settings.pins.servo is not None:
            yield _entry("one-hit", partial(self._about, game, "one-hit", hit, "hit"))
        if needs_reload(game, rulebook_of(game)):
            yield self._command("reload", "reload")
        if can_deal and not game.undealt:
            yield self._command("deal-again", "deal", lid_shut=True)

    def _new_games(self) -> Iterator[MenuEntry]:
        talk, last = self._talk, self._now.lineup
        if last and len(last.players) > 1:
            label = Message("menu.same-players", players=WordList(last.players, "and"))
            yield MenuEntry("same-players", label, partial(same_players, talk, last), leads_on=True)
        yield _entry("new-players", partial(new_players, talk), leads_on=True)

    def _house_entries(self) -> Iterator[MenuEntry]:
        talk, game, last = self._talk, self._now.game, self._now.lineup
        if game and not (rulebook_of(game).draws_exactly or self._settings.toy_picks_count):
            yield _entry("gentle", partial(toggle_gentle, talk, game))
        if last and len(last.players) > 1:
            yield _entry("other-rules", partial(other_rules, talk, last), leads_on=True)

    def _command(self, name: str, *words: str, lid_shut: bool = False) -> MenuEntry:
        doing = Message(f"menu.{name}.doing")
        return _entry(name, partial(self._talk.do, doing, words, lid_shut=lid_shut))

    async def _about(self, game: Game, name: str, players: list[str], *words: str) -> None:
        """A command about one of these players."""
        who = Who(Message(f"menu.{name}.who"), player_options(game, self._settings, players))
        player = str(await self._talk.ask(who)) if len(players) > 1 else players[0]
        doing = Message(f"menu.{name}.doing", player=player)
        await self._talk.do(doing, [*words, player], lid_shut=name != "out")

    async def _count_points(self) -> None:
        talk = self._talk
        while talk.seen.game and (left := unscored(talk.seen.game)):
            question = HowMany(Message("menu.count.hand", player=left[0]), 0, MOST_POINTS)
            points = cast(int, await talk.ask(question, BETWEEN_ROUNDS_S))
            doing = Message("menu.count.doing", player=left[0], count=points)
            with suppress(Cancelled):  # a miscount: ask again
                await talk.do(doing, ["score", left[0], str(points)])

    async def _say_scores(self, game: Game) -> None:
        await self._talk.take_back_the_hit()
        self._talk.say(_scores(game))

    async def _say_address(self) -> None:
        await self._talk.take_back_the_hit()
        self._talk.say(spoken_address(self._talk.page_address))

    async def _switch_off(self) -> None:
        """It asks once more, since no button can switch it on again."""
        if await self._talk.ask(YesNo(Message("menu.switch-off.sure"))) != YES.value:
            await self._leave()
            raise Ended
        await self._talk.do(Message("menu.switch-off.doing"), ["switch-off"])

    async def _leave(self) -> None:
        self._talk.say(Message("menu.lapsed"))


def _entry(name: str, act: Callable[[], Awaitable[None]], *, leads_on: bool = False) -> MenuEntry:
    return MenuEntry(name, Message(f"menu.{name}"), act, leads_on)


def _scores(game: Game) -> Message:
    each = (Message("menu.score", player=name, points=game.scores[name]) for name in game.players)
    return Message("menu.scores.are", scores=WordList(each, "and"))
