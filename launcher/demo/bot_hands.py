"""What bots with no phone do with their hands: lay cards under the camera, and work the pins."""

from collections import Counter
from collections.abc import Callable

from launcher.app import App
from launcher.camera.pictures import Picture
from launcher.camera.reader import Reader, Reading
from launcher.camera.simulated.pile import SimulatedPile, taught_deck
from launcher.camera.sources.source import FRAMES_PER_S
from launcher.camera.watcher import Watcher
from launcher.commands.words import join_words
from launcher.demo.followed_table import FollowedTable
from launcher.errors import LauncherError
from launcher.views.shapes import EventJson
from rules import Card
from rules.rulebook import Rulebook

HOLD_S = 1.2
_GLANCE_S = 0.25


class SimulatedEyes:
    """The real watcher, with a deck taught from the simulator's own cards."""

    def __init__(self, book: Rulebook) -> None:
        self._book, self._deck = book, taught_deck(book)
        self.watcher = Watcher(Reader(self._deck, book))

    def top(self) -> Reading | None:
        return self.watcher.top()

    def learn(self, card: Card, crop: Picture) -> None:
        self._deck.add(card, crop)
        self.watcher.use(Reader(self._deck, self._book))


class BotHands:
    """`presses` counts each touch of a button by its purpose."""

    def __init__(
        self,
        app: App,
        book: Rulebook,
        seed: int,
        on_event: Callable[[EventJson], None],
        language: str | None = None,
    ) -> None:
        self._eyes, self.pile = SimulatedEyes(book), SimulatedPile(seed)
        self.table = FollowedTable(app, self._eyes, on_event, language)
        self.presses = Counter[str]()
        self._seat_buttons = len(app.settings.pins.seats)

    @property
    def asked(self) -> str | None:
        """The kind of the open question."""
        question = self.table.state["question"]
        return question["kind"] if question else None

    @property
    def options(self) -> list[str | int]:
        question = self.table.state["question"]
        return [option["value"] for option in question["options"]] if question else []

    def watch(self) -> None:
        """Show the camera whatever has been done to the pile."""
        for frame in self.pile:
            if sighting := self._eyes.watcher.see(frame):
                self.table.follower.see(sighting)
            self.table.wait(1 / FRAMES_PER_S)

    def do(self, *words: str) -> None:
        result = self.table.send(join_words(list(words)))
        if not result["ok"]:
            error = result["error"]
            raise LauncherError(f"The bots stop at `{' '.join(words)}`: {error['message']}")
        self.table.wait()

    def press(self, purpose: str, player: str | None = None, *, hold: bool = False) -> None:
        """The player's own button, if they have one, or else the big one."""
        self.presses[purpose] += 1
        seat = [player] if player and self._has_button(player) else []
        self.do("sim", "press", *seat, *([f"--hold={HOLD_S}"] if hold else []))

    def answer(self, purpose: str, value: str | int) -> None:
        if self.asked == "who" and self._has_button(str(value)) and value in self.options:
            self.press(purpose, str(value))
            return
        if self.asked != "how-many" and value not in self.options:
            raise LauncherError(f"The bots stop here: nothing offers {value}")
        while (question := self.table.state["question"]) and question["offered"] != value:
            self.press(purpose)
        self.press(purpose, hold=True)

    def let_it_go_ahead(self) -> None:
        while self.asked == "cancel" or self.table.state["busy"]:
            self.table.wait(_GLANCE_S)

    def use_menu(self, entry: str, player: str | None = None) -> None:
        self.do("sim", "lid", "open")
        self.table.wait(1)  # a press just after a question is dropped
        self.press(entry, hold=True)
        self.do("sim", "lid", "close")
        self.answer(entry, entry)
        if player and self.asked == "who":
            self.answer(entry, player)
        self.let_it_go_ahead()

    def _has_button(self, player: str) -> bool:
        seats = self.table.state["seats"]
        return any(s["name"] == player and s["button"] <= self._seat_buttons for s in seats)
