"""The spoken menu: its entries, with the likeliest first, and the questions that each one asks."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from ipaddress import IPv4Address
from typing import cast
from urllib.parse import urlsplit

from launcher.buttons.conversation import WAIT_S, Cancelled, Conversation, Ended, MenuScope
from launcher.config.settings import Settings
from launcher.pairing import menu_value
from launcher.table.question_types import YES, HowMany, Option, Which, Who, WhoElse, YesNo
from launcher.table.requests import Snapshot
from rules.common_moves import Deal
from rules.engine.rounds import needs_reload, score_unit, unscored
from rules.engine.seating import MAX_PLAYERS, MIN_PLAYERS
from rules.games import GAMES, every_rulebook, rulebook_of
from rules.house_rules import exclusions
from rules.odds import PRESETS
from rules.offers import dealt_to, move_for, offers
from rules.rulebook import Rulebook
from rules.state import Game
from rules.wording import Message, Translator, WordList

BETWEEN_ROUNDS_S = 60.0  # People need this long to add up a hand, or to shuffle.
SAYING_A_LINE_S = 1.7  # The voice needs about this long for one sentence.
MOST_POINTS = 999

CASUAL = "casual"
SITTING_DOWN_S = 30.0  # The players of a new game have this long to press their buttons.
MOST_CARDS = 20
_START = "start"
_CASUAL_LABEL = Message("menu.game.casual")


@dataclass(frozen=True)
class MenuEntry:
    """One thing that the menu offers. If it `continues`, the menu then offers the next step."""

    name: str
    act: Callable[[], Awaitable[None]]
    continues: bool = False
    label: Message | None = None  # By default, this is the message `menu.NAME`.

    def option(self) -> Option:
        return Option(self.name, self.label or Message(f"menu.{self.name}"))


async def run_menu(conversation: Conversation) -> None:
    heading, seconds = Message("menu"), WAIT_S
    with suppress(Ended):
        while True:
            entries = {entry.name: entry for entry in Menu(conversation).entries()}
            options = tuple(entry.option() for entry in entries.values())
            game = conversation.seen.game
            if game and "count" in entries:  # Counting on buttons is slow, so it is a last resort.
                heading = Message("menu.scoring", players=WordList(unscored(game), "and"))
            chosen = entries[str(await conversation.ask(Which(heading, options), seconds))]
            await chosen.act()
            game = conversation.seen.game
            if not (chosen.continues and game and _has_next_step(game, conversation.seen)):
                return
            # The next question waits, because it would cut off what the voice is saying.
            is_scored = game.rounds and game.phase != "score" and not game.entered
            lines = 4 + len(game.players) if is_scored else 1
            await asyncio.sleep(SAYING_A_LINE_S * lines)
            heading, seconds = Message("menu.next"), BETWEEN_ROUNDS_S


def _has_next_step(game: Game, now: Snapshot) -> bool:
    """Whether there are points to enter, or cards to deal that a plain press would not deal."""
    can_deal = now.settings.can_deal
    if game.winner or now.held or isinstance(move_for(game, None, can_deal=can_deal), Deal):
        return False
    return game.phase == "score" or can_deal


class Menu:
    """The entries for the table as the conversation sees it."""

    def __init__(self, conversation: Conversation) -> None:
        self._conversation, self._now = conversation, conversation.seen
        self._settings = self._now.settings
        self._ask, self._say = conversation.ask, conversation.say
        self._run = conversation.announce_and_run

    def entries(self) -> Iterator[MenuEntry]:
        scope, game = self._conversation.scope, self._now.game
        if scope is not MenuScope.NEXT_ROUND:
            yield from map(self._admit_entry, self._conversation.pairing.waiting_codes())
        if scope is MenuScope.EVERYTHING:
            yield from self._all_entries()
        elif scope is MenuScope.NEXT_ROUND and game:
            yield from self._round_entries(game)
            yield from self._score_entries(game)
        yield MenuEntry("nothing", self._leave)

    def _admit_entry(self, code: str) -> MenuEntry:
        """Each phone is offered by the code that it shows, so a stranger's can be passed over."""
        digits = " ".join(code)

        async def admit() -> None:
            with self._conversation.pairing.about_to_admit(code):
                await self._run(Message("menu.admit.doing", code=digits), ["admit", code])

        return MenuEntry(menu_value(code), admit, label=Message("menu.admit", code=digits))

    def _score_entries(self, game: Game) -> Iterator[MenuEntry]:
        if score_unit(game, rulebook_of(game)) == "points":
            yield MenuEntry("scores", partial(self._say_scores, game))

    def _all_entries(self) -> Iterator[MenuEntry]:
        now, game = self._now, self._now.game
        is_playing = game is not None and not game.winner
        if now.held:
            yield self._command("by-hand", "resume", "--by-hand")
            yield self._command("skip-held", "resume", "--skip")
        elif self._conversation.needs_resume:
            yield self._command("resume", "resume", lid_shut=True)
        if not is_playing:
            yield from self._new_games()
        elif game and not now.held:
            yield from self._round_entries(game)
        if now.undoable:
            what = now.undoable.what
            undo = partial(self._run, Message("menu.undo.doing", what=what), ["undo"])
            yield MenuEntry("undo", undo, label=Message("menu.undo", what=what))
        if game:
            yield from self._score_entries(game)
        if is_playing:
            yield from self._new_games()
        if game and not (rulebook_of(game).draws_exactly or self._settings.toy_picks_count):
            yield MenuEntry("gentle", partial(self._toggle_gentle, game))
        if now.lineup and len(now.lineup.players) > 1:
            choose = partial(_other_rules, self._conversation, now.lineup)
            yield MenuEntry("other-rules", choose, continues=True)
        if now.host.has_daemon:
            yield MenuEntry("address", self._say_address)
        if now.host.can_switch_off:
            yield MenuEntry("switch-off", self._switch_off)

    def _round_entries(self, game: Game) -> Iterator[MenuEntry]:
        can = offers(game)
        hit, catch, out = (cast(list[str], can.get(n, [])) for n in ("hit", "catch", "out"))
        can_deal = bool(dealt_to(game)) and self._settings.can_deal
        if unscored(game):
            yield MenuEntry("count", self._count_points, continues=True)
            zeros = (["score", player, "0"] for player in unscored(game))
            skip = partial(self._run, Message("menu.no-points.doing"), *zeros)
            yield MenuEntry("no-points", skip, continues=True)
        if can_deal and game.undealt:
            yield self._command("deal", "deal", lid_shut=True)
        if can.get("draw"):
            for name, sign in (("add-points", 1), ("take-points", -1)):
                yield MenuEntry(name, partial(self._change_points, name, sign), continues=True)
            yield MenuEntry("draw", self._draw_cards)
        if out:
            yield self._player_command("out", out, "out", continues=True)
        if hit:  # This is also offered while scoring, since the last card may have been a Hit 2.
            is_scoring = game.phase == "score"
            yield self._player_command("two-hits", hit, "hit", "--times=2", continues=is_scoring)
        if catch:
            yield self._player_command("catch", catch, "catch")
        # A Launcher that turns must know whose hit it is, and the big button cannot say.
        has_no_button = not all(map(self._now.has_button, hit))
        if has_no_button and self._settings.pins.servo is not None:
            yield self._player_command("one-hit", hit, "hit")
        if needs_reload(game, rulebook_of(game)):
            yield self._command("reload", "reload")
        if can_deal and not game.undealt:
            yield self._command("deal-again", "deal", lid_shut=True)

    def _new_games(self) -> Iterator[MenuEntry]:
        last = self._now.lineup
        if last and len(last.players) > 1:
            label = Message("menu.same-players", players=WordList(last.players, "and"))
            start = partial(_same_players, self._conversation, last)
            yield MenuEntry("same-players", start, continues=True, label=label)
        yield MenuEntry("new-players", partial(_new_players, self._conversation), continues=True)

    def _command(self, name: str, *words: str, lid_shut: bool = False) -> MenuEntry:
        doing = Message(f"menu.{name}.doing")
        return MenuEntry(name, partial(self._run, doing, words, lid_shut=lid_shut))

    def _player_command(
        self, name: str, players: list[str], *words: str, continues: bool = False
    ) -> MenuEntry:
        """An entry for a command whose last word is one of these players."""

        async def act() -> None:
            player = await self._ask_who(f"menu.{name}.who", players) if players[1:] else players[0]
            doing = Message(f"menu.{name}.doing", player=player)
            await self._run(doing, [*words, player], lid_shut=name != "out")

        return MenuEntry(name, act, continues)

    async def _ask_who(self, message_id: str, players: Sequence[str] = ()) -> str:
        """Ask for one of these players, or by default for any."""
        game = self._now.game
        assert game
        options = self._now.player_options(players or game.players)
        return str(await self._ask(Who(Message(message_id), options)))

    async def _toggle_gentle(self, game: Game) -> None:
        who = await self._ask_who("menu.gentle.who")
        if who in game.gentle:
            await self._run(Message("event.gentle-set.off", player=who), ["gentle", who, "--off"])
        else:
            await self._run(Message("menu.gentle.doing", player=who), ["gentle", who])

    async def _draw_cards(self) -> None:
        player = await self._ask_who("page.ask.draw")
        how_many = HowMany(Message("page.ask.draw-how-many", player=player), 1, MOST_CARDS)
        cards = cast(int, await self._ask(how_many))
        doing = Message("event.draws", player=player, count=cards)
        await self._run(doing, ["draw", player, f"--cards={cards}"], lid_shut=True)

    async def _change_points(self, name: str, sign: int) -> None:
        player = await self._ask_who("menu.points.who")
        await self._enter_points(player, "menu.points.how-many", name, WAIT_S, sign)

    async def _count_points(self) -> None:
        while (game := self._conversation.seen.game) and (left := unscored(game)):
            await self._enter_points(left[0], "menu.count.hand", "count", BETWEEN_ROUNDS_S)

    async def _enter_points(
        self, player: str, question_id: str, name: str, seconds: float, sign: int = 1
    ) -> None:
        """Ask for a player's points and score them. Cancelling a miscount asks again."""
        while True:
            how_many = HowMany(Message(question_id, player=player), 0, MOST_POINTS)
            points = cast(int, await self._ask(how_many, seconds))
            doing = Message(f"menu.{name}.doing", player=player, count=points)
            with suppress(Cancelled):
                return await self._run(doing, ["score", player, str(sign * points)])

    async def _say_scores(self, game: Game) -> None:
        scores = (Message("menu.score", player=p, points=game.scores[p]) for p in game.players)
        self._say(Message("menu.scores.are", scores=WordList(scores, "and")))

    async def _say_address(self) -> None:
        self._say(_spoken_address(self._conversation.page_address))

    async def _switch_off(self) -> None:
        """Ask for a yes first, because no button can switch the computer on again."""
        if await self._ask(YesNo(Message("menu.switch-off.sure"))) != YES.value:
            return await self._leave()
        return await self._run(Message("menu.switch-off.doing"), ["switch-off"])

    async def _leave(self) -> None:
        self._say(Message("menu.lapsed"))


def _spoken_address(address: str) -> Message:
    """The page's address digit by digit, because whole numbers are hard to type as one listens."""
    parts = urlsplit(address)
    with suppress(ValueError):
        if not (number := IPv4Address(parts.hostname)).is_loopback:
            a, b, c, d, port = map(" ".join, (*str(number).split("."), str(parts.port)))
            spelt = Message("door.spelt", a=a, b=b, c=c, d=d, port=port)
            return Message("menu.address.is", address=spelt)
    return Message("menu.address.none")


async def _same_players(conversation: Conversation, last: Game) -> None:
    await _choose_game_and_start(conversation, last.players, _same_chairs(conversation, last))


def _same_chairs(conversation: Conversation, last: Game) -> Sequence[int]:
    """Last time's chairs, or none if they were not chosen or no longer exist."""
    chairs = [last.chair_of.get(player, 0) for player in last.players]
    calibrated = conversation.seen.settings.turntable.seat_angles_deg
    # If no chairs are named, the players are spread evenly, as they were last time.
    were_named = len(chairs) < len(last.chairs_deg)
    still_there = all(1 <= chair <= (len(calibrated) or MAX_PLAYERS) for chair in chairs)
    return chairs if were_named and still_there else ()


async def _new_players(conversation: Conversation) -> None:
    settings, last = conversation.seen.settings, conversation.seen.lineup
    calibrated = len(settings.turntable.seat_angles_deg)
    with_buttons = min(len(settings.pins.seats), calibrated or MAX_PLAYERS)
    if with_buttons < MIN_PLAYERS:
        how_many = HowMany(Message("menu.new-players.how-many"), MIN_PLAYERS, MAX_PLAYERS)
        count = cast(int, await conversation.ask(how_many))
        names = _names_by_chair(settings, None, count)
        await _choose_game_and_start(conversation, list(names.values()), ())
        return
    names = _names_by_chair(settings, last, with_buttons)
    seats = tuple(Option(chair, name, button=chair) for chair, name in names.items())
    who = WhoElse(Message("menu.new-players.who"), seats)
    chairs = cast(tuple[int, ...], await conversation.ask(who, SITTING_DOWN_S))
    if len(chairs) < MIN_PLAYERS:
        conversation.say(Message("menu.new-players.too-few"))
        raise Ended
    await _choose_game_and_start(conversation, [names[chair] for chair in chairs], chairs)


def _names_by_chair(settings: Settings, last: Game | None, chairs: int) -> dict[int, str]:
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


async def _other_rules(conversation: Conversation, last: Game) -> None:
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
    words = _new_options(book.edition, cards, house, odds)
    await _start_game(
        conversation, book.name, last.players, _same_chairs(conversation, last), words
    )


def _rule_options(book: Rulebook, house: list[str]) -> Iterator[Option]:
    yield Option(_START, Message("menu.other-rules.start"))
    for rule in book.house_rules:
        switch = "menu.other-rules.off" if rule in house else "menu.other-rules.on"
        yield Option(rule, Message(switch, rule=Message(f"house.{rule}.title")))


def _odds_options(chosen: str | None) -> Iterator[Option]:
    for name in PRESETS:
        if name != chosen:
            yield Option(name, Message("terms.odds", odds=Message(f"odds.{name}")))


async def _choose_game_and_start(
    conversation: Conversation, players: Sequence[str], chairs: Sequence[int]
) -> None:
    games = dict(_games_to_offer(conversation.seen.lineup))
    chosen: object = next(iter(games)).value
    if len(games) > 1:
        chosen = await conversation.ask(Which(Message("menu.game"), tuple(games)))
    name, *rules = next(words for option, words in games.items() if option.value == chosen)
    await _start_game(conversation, name, players, chairs, rules)


async def _start_game(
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
    if not played or played.name != CASUAL:
        yield Option(CASUAL, _CASUAL_LABEL), [CASUAL]
    if last and played and not (played.package and played.package.problem):
        words = _new_options(last.edition, last.hand_size, last.house, last.odds, last.target)
        yield Option(last.name, _game_label(played)), [last.name, *words]
    for book in every_rulebook():
        if book.package and not book.package.problem and book is not played:
            option = Option(f"{book.name}.{book.edition}", _game_label(book))
            yield option, [book.name, f"--edition={book.edition}"]


def _game_label(book: Rulebook) -> Message:
    if book.name == CASUAL:
        return _CASUAL_LABEL
    is_added_edition = book.package and book.edition != "standard"
    title = Message(f"edition.{book.edition}.title") if is_added_edition else book.title
    return Message("menu.game.refereed", title=title) if book.refereed else title


def _new_options(
    edition: str, cards: int, house: Sequence[str], odds: str | None, target: int | None = None
) -> list[str]:
    """The options of the `new` command that choose these rules."""
    given = [("edition", edition), ("cards", cards), ("target", target)]
    given += [*(("house", rule) for rule in house), ("odds", odds)]
    return [f"--{name}={value}" for name, value in given if value]
