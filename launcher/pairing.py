"""Pairing: the phones that have asked to join, and wait to be let in.

Anybody on the network can ask, so a request never touches the table's state or its loop.
"""

import secrets
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from launcher.commands.types import Admit
from launcher.table.events import Answered, Asked
from launcher.table.requests import CommandRequest, CommandResult
from launcher.table.table import Table
from rules.events import BaseEvent
from rules.refusal import refusal
from rules.wording import Message

WAIT_S = 180
MOST_WAITING = 6
MOST_FROM_ONE_ADDRESS = 2
CODES = tuple(map(str, range(100, 1000)))
_MENU_PREFIX = "admit-"


def menu_value(code: str) -> str:
    """The value of the menu's option that admits the phone with this code."""
    return _MENU_PREFIX + code


@dataclass(eq=False, repr=False)
class PairingRequest:
    """A waiting phone. It shows its `code` to the players, and keeps its `ticket` secret."""

    ticket: str
    code: str
    address: str
    asked_s: float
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
        self._offered: str | int | None = None
        self._about_to_admit: str | None = None
        table.bus.on_event.append(self._note_offer)

    def ask(self, address: str) -> PairingRequest:
        """Add a phone, or raise `Refusal`. Requests cannot be withdrawn, which limits the rate."""
        with self._lock:
            waiting = self._waiting()
            from_address = sum(phone.address == address for phone in waiting)
            if len(waiting) >= MOST_WAITING or from_address >= MOST_FROM_ONE_ADDRESS:
                raise refusal("busy.door")
            code = self._free_codes.popleft()
            waiting.append(PairingRequest(secrets.token_urlsafe(16), code, address, self._now_s()))
            return waiting[-1]

    def find(self, ticket: str) -> PairingRequest | None:
        """Find the ticket's request. One that has been `admitted` is removed as it is found."""
        offered = ticket.encode(errors="replace")
        with self._lock:
            for phone in self._waiting():
                if secrets.compare_digest(phone.ticket.encode(), offered):
                    if phone.admitted:
                        self._remove(phone)
                    return phone
        return None

    def waiting_codes(self) -> list[str]:
        """The codes of the phones that have yet to be admitted, with the oldest first."""
        with self._lock:
            return [phone.code for phone in self._waiting() if not phone.admitted]

    def menu_status(self, code: str) -> Literal["this", "other", "accepted"] | None:
        """What the menu is doing about a phone, so that the phone can guide its owner."""
        offered = self._offered
        if self._about_to_admit == code:
            return "accepted"
        if isinstance(offered, str) and offered.startswith(_MENU_PREFIX):
            return "this" if offered == menu_value(code) else "other"
        return None

    @contextmanager
    def about_to_admit(self, code: str) -> Iterator[None]:
        """Mark the time in which somebody's yes to this phone can still be cancelled."""
        self._about_to_admit = code
        try:
            yield
        finally:
            self._about_to_admit = None

    def admit(self, code: str) -> bool:
        """Let in the phone that has this code, if one is waiting."""
        with self._lock:
            for phone in self._waiting():
                if phone.code == code and not phone.admitted:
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
            if not self.admit("".join(filter(str.isalnum, admit.code))):
                raise refusal("no-visitor", code=admit.code[:20])
            self._table.questions.announce(Message("door.admitted"))
        return CommandResult(self._table.snapshot(), tuple(events))

    def _note_offer(self, event: BaseEvent) -> None:
        if isinstance(event, Asked | Answered):
            self._offered = event.offered if isinstance(event, Asked) else None

    def _waiting(self) -> list[PairingRequest]:
        while self._phones and self._now_s() - self._phones[0].asked_s > WAIT_S:
            self._remove(self._phones[0])
        return self._phones

    def _remove(self, phone: PairingRequest) -> None:
        self._phones.remove(phone)
        self._free_codes.append(phone.code)
