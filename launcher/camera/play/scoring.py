"""Adding up the losers' hands, one after another, as their cards are laid."""

from launcher.camera.play.connection import TableConnection, phrase
from launcher.camera.play.ledger import LaidCard
from rules.rulebook import Rulebook


class HandScorer:
    """The running total of one hand, which ends with its last card or when the mat is cleared."""

    def __init__(self, table: TableConnection) -> None:
        self._table = table
        self._hand: tuple[int, str] | None = None  # It holds `marks.round` and the loser's name.
        self._points: dict[LaidCard, int] = {}
        self.has_begun = False

    def next_loser(self) -> str | None:
        """The player whose hand is due. A new total begins whenever that changes."""
        state = self._table.state
        done = (state["went_out"], *state["entered"])
        player = next((name for name in state["hands"] if name not in done), None)
        if player is None or state["owes"]:
            return None
        if self._hand != (hand := (state["marks"]["round"], player)):
            self._hand, self._points, self.has_begun = hand, {}, False
        return player

    def hand_size(self, book: Rulebook, player: str) -> int | None:
        """How many cards the player holds, or None if the referee cannot be sure."""
        state = self._table.state
        is_known = book.refereed and not state["estimated"] and player not in state["in_doubt"]
        return state["hands"][player] if is_known else None

    def is_complete(self, size: int | None) -> bool:
        return len(self._points) == size or any(laid.was_lifted for laid in self._points)

    async def ask_for_hand(self, player: str, size: int | None) -> None:
        self.has_begun = True
        message_id = "camera.play.lay-hand.lift" if size is None else "camera.play.lay-hand"
        self._table.say(message_id, player=player)

    async def enter_hand(self, player: str, size: int | None) -> None:
        """Score the hand. If cards are missing from it, ask first, and otherwise start again."""
        table, seen = self._table, len(self._points)
        answer = "yes"
        if size is not None and seen < size:
            words = phrase("camera.play.short-hand", player=player, seen=seen, cards=size)
            answer = await table.ask("yes-no", words)
        if answer == "yes":
            expect = {"marks": {"round": table.state["marks"]["round"]}, "entered": {player: None}}
            await table.run("score", player, str(sum(self._points.values())), expect=expect)
        self._hand = None

    def add(self, laid: LaidCard, points: int) -> None:
        self._points[laid], self.has_begun = points, True
        self._say_total()

    def remove(self, laid: LaidCard) -> bool:
        """Take the card off the total. Return False if it is not in this hand."""
        if self._points.pop(laid, None) is None:
            return False
        self._say_total()
        return True

    def _say_total(self) -> None:
        self._table.say("camera.play.total", number=sum(self._points.values()))
