"""Scoring the losers' hands, which are spread under the camera or laid one card at a time."""

from launcher.camera.play.connection import Step, TableConnection, next_message
from launcher.camera.play.lessons import AnswerLessons
from launcher.camera.play.pile_record import CardStatus, LaidCard, PileRecord, set_status
from rules.rulebook import Rulebook


class HandScorer:
    """The scorer of one hand after another. The cards that are waiting are the hand.

    A hand is complete when it has as many cards as the referee expects, or when it is taken away.
    """

    def __init__(self, table: TableConnection, pile: PileRecord, lessons: AnswerLessons) -> None:
        self._table, self._pile, self._lessons = table, pile, lessons

    def next_step(self, book: Rulebook) -> Step | None:
        state = self._table.state
        if state["owes"] or not state["unscored"]:
            return None
        player, waiting = state["unscored"][0], self._pile.waiting
        is_known = book.refereed and not state["estimated"] and player not in state["in_doubt"]
        size = state["hands"].get(player) if is_known else None
        hand = [laid for laid in waiting if laid.group is waiting[0].group]
        if hand and hand[-1].lies_on:  # On a pile, the cards that follow are the next loser's.
            hand = hand[:size]
        in_view = [laid.card for laid in (*hand, *self._pile.group)]
        return self._score, book, player, size, hand, in_view

    async def _score(
        self, book: Rulebook, player: str, size: int | None, hand: list[LaidCard], in_view: object
    ) -> None:
        """Score a hand, or say what is missing. The step begins again if `in_view` changes."""
        table, unsure = self._table, [laid for laid in hand if laid.card is None]
        points = sum(book.face[laid.card.face].points for laid in hand if laid.card)
        is_cleared = bool(hand) and hand[0].group is not self._pile.group
        can_ask = unsure and all(_can_be_asked_about(laid, hand) for laid in unsure)
        if can_ask and await self._lessons.identify(unsure[0]):
            return None
        if unsure and is_cleared:
            return set_status(hand, CardStatus.IGNORED)
        if unsure and not hand[-1].lies_on:
            table.say("camera.play.spread-out")
        elif unsure or (not hand and size != 0):
            clear = ".clear-first" if self._pile.group else ""
            table.say(f"camera.play.show-hand{clear}", player=player)
        elif is_cleared or (size is not None and len(hand) >= size):
            if not await self._is_whole_hand(player, size, hand):
                return set_status(hand, CardStatus.IGNORED)
            expect = {"marks": {"round": table.state["marks"]["round"]}, "entered": {player: None}}
            result = await table.run("score", player, str(points), expect=expect)
            return set_status(hand, CardStatus.ENTERED if result["ok"] else CardStatus.IGNORED)
        else:
            table.say("camera.play.total" if size else "camera.play.total.clear", number=points)
        while True:  # The follower begins another step when something changes.
            await next_message()

    async def _is_whole_hand(self, player: str, size: int | None, hand: list[LaidCard]) -> bool:
        """Check the hand against the referee's count and what else was seen. In doubt, ask."""
        # A neat pile that was only moved aside looks like its top card.
        old_top = self._pile.lifted and self._pile.lifted.card
        may_be_pile = any(laid.card == old_top for laid in (hand[:1] if size else hand))
        if size is None:  # With no count, nothing would show that a card was left out or taken.
            is_whole = len(hand) == sum(laid.card is not None for laid in hand[0].group)
        else:
            is_whole = len(hand) == size
        if is_whole and not may_be_pile:
            return True
        question = f"camera.play.{'whole-hand' if size in (None, len(hand)) else 'wrong-count'}"
        answer = await self._table.ask(
            "yes-no", question, player=player, count=len(hand), size=size or 0
        )
        return bool(answer == "yes")


def _can_be_asked_about(laid: LaidCard, hand: list[LaidCard]) -> bool:
    """Whether it has guesses, and people could not mistake the question for another card's."""
    is_distinct = not any(other.is_like(laid.reading) for other in hand if other is not laid)
    return bool(laid.reading.guesses) and (laid.came_alone or is_distinct)
