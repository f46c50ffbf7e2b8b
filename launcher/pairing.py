"""Pairing: the phones that have asked to join, and wait to be let in.

Anybody on the network can ask, so a request never touches the table's state or its loop.
"""

import secrets
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

from launcher.commands.types import Admit
from launcher.table.requests import CommandRequest, CommandResult
from launcher.table.table import Table
from rules.refusal import refusal
from rules.wording import Message

WAIT_S = 180
MOST_WAITING = 6
MOST_FROM_ONE_ADDRESS = 2
# A code's digits add up to a multiple of 4, so one miscounted press never gives another code.
# They are never all the same, so pressing in a steady rhythm never gives one either.
CODES = tuple(
    "".join(digits)
    for digits in product("2345", repeat=3)
    if sum(map(int, digits)) % 4 == 0 and len(set(digits)) > 1
)


@dataclass(eq=False, repr=False)
class PairingRequest:
    """A waiting phone. It shows its `code` to the players, and keeps its `ticket` secret."""

    ticket: str
    code: str
    address: str
    asked_s: float
    knocked: str | None = None  # These digits have been entered on the big button so far.
    admitted: bool = False


class Pairing:
    """The waiting phones, and the handler of `admit`. Any thread may use it."""

    def __init__(self, now_s: Callable[[], float], table: Table) -> None:
        self._table = table
        table.add_immediate(Admit, self._admit)
        self._now_s, self._lock = now_s, threading.RLock()
        self._phones: list[PairingRequest] = []
        # Codes are used in rotation, since a phone may still show one that has just been freed.
        self._free_codes = deque(secrets.SystemRandom().sample(CODES, len(CODES)))

    def ask(self, address: str) -> PairingRequest:
        """Add a phone, or raise `Refusal`. None can withdraw, so this also limits the rate."""
        with self._lock:
            waiting = self._waiting()
            neighbours = sum(phone.address == address for phone in waiting)
            if len(waiting) >= MOST_WAITING or neighbours >= MOST_FROM_ONE_ADDRESS:
                raise refusal("busy.door")
            code = self._free_codes.popleft()
            waiting.append(PairingRequest(secrets.token_urlsafe(16), code, address, self._now_s()))
            return waiting[-1]

    def look(self, ticket: str) -> PairingRequest | None:
        """Find the ticket's request. One that has been `admitted` is removed as it is found."""
        offered = ticket.encode(errors="replace")
        with self._lock:
            for phone in self._waiting():
                if secrets.compare_digest(phone.ticket.encode(), offered):
                    if phone.admitted:
                        self._remove(phone)
                    return phone
        return None

    def waiting_since(self, then_s: float) -> list[PairingRequest]:
        with self._lock:
            return [one for one in self._waiting() if one.asked_s <= then_s and not one.admitted]

    def admit(self, code: str, *, shown_by_s: float) -> bool:
        """Let in the phone that has this code, if it had asked by then."""
        with self._lock:
            for phone in self.waiting_since(shown_by_s):
                if phone.code == code:
                    phone.admitted = True
                    return True
        return False

    def reject_all(self) -> None:
        with self._lock:
            for phone in list(self._phones):
                self._remove(phone)

    async def _admit(self, admit: Admit, request: CommandRequest) -> CommandResult:
        with self._table.record_immediate(request) as events:
            # People copy a code with the gaps that the page shows in it.
            if not self.admit("".join(filter(str.isalnum, admit.code)), shown_by_s=self._now_s()):
                raise refusal("no-visitor", code=admit.code[:20])
            self._table.questions.announce(Message("door.admitted"))
        return CommandResult(self._table.snapshot(), tuple(events))

    def _waiting(self) -> list[PairingRequest]:
        while self._phones and self._now_s() - self._phones[0].asked_s > WAIT_S:
            self._remove(self._phones[0])
        return self._phones

    def _remove(self, phone: PairingRequest) -> None:
        self._phones.remove(phone)
        self._free_codes.append(phone.code)
