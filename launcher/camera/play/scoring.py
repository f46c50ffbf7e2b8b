"""Adding up the losers' hands, one after another, as their cards are laid."""

from launcher.camera.play.connection import NotYet, TableConnection, phrase, question
from launcher.camera.play.ledger import LaidCard
from rules.rulebook import Rulebook


class HandScorer:
    """A hand ends with its last card, or when the mat is cleared."""

    def __init__(self, line: TableConnection) -> None:
        self._line = line
        self._hand: tuple[int, str] | None = None  # the round's mark, and the loser
        self._points: dict[LaidCard, int] = {}
        self._is_invited = False

    def close_hand_if_complete(self, book: Rulebook) -> bool:
        """Enter the hand if it is all there. Call this before each `add`."""
        player = self._loser()
        size, seen = self._size(book, player), len(self._points)
        was_lifted = any(laid.was_lifted for laid in self._points)
        if not (was_lifted or seen == size):
            return False
        if size is not None and seen < size:
            words = phrase("camera.play.short-hand", player=player, seen=seen, cards=size)
            if self._line.ask(next(iter(self._points)), question("yes-no", words)) != "yes":
                self._hand = None
                return True
        points = str(sum(self._points.values()))
        unscored = {"marks": {"round": self._line.state["marks"]["round"]}}
        self._line.run("score", player, points, expect=unscored | {"entered": {player: None}})
        self._hand = None
        return True

    def add(self, laid: LaidCard, points: int) -> None:
        self._points[laid] = points
        self._is_invited = True
        self._say_total()

    def remove(self, laid: LaidCard) -> bool:
        """Whether it was in the hand that is being added up."""
        if self._points.pop(laid, None) is None:
            return False
        self._say_total()
        return True

    def invite(self, book: Rulebook) -> None:
        """Say whose cards are wanted, once, and not over a question."""
        player = self._loser()
        if not (self._is_invited or self._line.state["question"]):
            self._is_invited = True
            is_counted = self._size(book, player) is not None
            message_id = "camera.play.lay-hand" if is_counted else "camera.play.lay-hand.lift"
            self._line.say(message_id, player=player)

    def _loser(self) -> str:
        state = self._line.state
        done = (state["went_out"], *state["entered"])
        player = next((name for name in state["hands"] if name not in done), None)
        if player is None or state["owes"]:
            raise NotYet
        if self._hand != (hand := (state["marks"]["round"], player)):
            self._hand, self._points, self._is_invited = hand, {}, False
        return player

    def _size(self, book: Rulebook, player: str) -> int | None:
        """How many cards the player holds, if the referee can be trusted to know."""
        state = self._line.state
        is_known = book.refereed and not state["estimated"] and player not in state["in_doubt"]
        return state["hands"][player] if is_known else None

    def _say_total(self) -> None:
        self._line.say("camera.play.total", number=sum(self._points.values()))
