"""Phones that have asked to join, and wait to be let in.

Asking is open to strangers, so it is no part of the table's state and never touches its loop.
"""

import secrets
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

from rules.refusal import refusal

WAIT_S = 180
MOST_WAITING = 6
MOST_FROM_ONE_ADDRESS = 2
# The sum is a check digit, so one miscount is never another phone's code. No steady beat is one.
CODES = tuple(
    "".join(digits)
    for digits in product("2345", repeat=3)
    if sum(map(int, digits)) % 4 == 0 and len(set(digits)) > 1
)


@dataclass(eq=False, repr=False)
class PairingRequest:
    """A phone at the door. It shows its `code` to the table, and its `ticket` to nobody."""

    ticket: str
    code: str
    address: str
    asked_s: float
    knocked: str | None = None  # the presses counted so far, while a knock may be for it
    admitted: bool = False


class Pairing:
    """Any thread may use it."""

    def __init__(self, now_s: Callable[[], float]) -> None:
        self._now_s, self._lock = now_s, threading.RLock()
        self._visitors: list[PairingRequest] = []
        # In rotation, so that a code which a phone may still show is the last to be given again.
        self._free_codes = deque(secrets.SystemRandom().sample(CODES, len(CODES)))

    def ask(self, address: str) -> PairingRequest:
        """Raises `Refusal`. Nobody can withdraw, so the limits on number also limit the rate."""
        with self._lock:
            waiting = self._waiting()
            neighbours = sum(visitor.address == address for visitor in waiting)
            if len(waiting) >= MOST_WAITING or neighbours >= MOST_FROM_ONE_ADDRESS:
                raise refusal("busy.door")
            code = self._free_codes.popleft()
            waiting.append(PairingRequest(secrets.token_urlsafe(16), code, address, self._now_s()))
            return waiting[-1]

    def look(self, ticket: str) -> PairingRequest | None:
        """The ticket's holder, who leaves the door once told that it is `admitted`."""
        offered = ticket.encode(errors="replace")
        with self._lock:
            for visitor in self._waiting():
                if secrets.compare_digest(visitor.ticket.encode(), offered):
                    if visitor.admitted:
                        self._remove(visitor)
                    return visitor
        return None

    def waiting_since(self, then_s: float) -> list[PairingRequest]:
        with self._lock:
            return [one for one in self._waiting() if one.asked_s <= then_s and not one.admitted]

    def admit(self, code: str, *, shown_by_s: float) -> bool:
        """Let in the phone that has this code, if it had asked by then."""
        with self._lock:
            for visitor in self.waiting_since(shown_by_s):
                if visitor.code == code:
                    visitor.admitted = True
                    return True
        return False

    def admit_typed(self, text: str) -> None:
        """Raises `Refusal`. People copy a code with the gaps that it is shown with."""
        if not self.admit("".join(filter(str.isalnum, text)), shown_by_s=self._now_s()):
            raise refusal("no-visitor", code=text[:20])

    def turn_all_away(self) -> None:
        with self._lock:
            for visitor in list(self._visitors):
                self._remove(visitor)

    def _waiting(self) -> list[PairingRequest]:
        while self._visitors and self._now_s() - self._visitors[0].asked_s > WAIT_S:
            self._remove(self._visitors[0])
        return self._visitors

    def _remove(self, visitor: PairingRequest) -> None:
        self._visitors.remove(visitor)
        self._free_codes.append(visitor.code)
