"""Letting a phone in by knocking its code on the big button.

After one very long hold, each digit is a hold and then that many presses. The phone shows all of
this as it goes, so it needs no speaker.
"""

import asyncio
from collections.abc import Callable

from launcher.pairing import Pairing

OPENING_HOLD_S = 6.0
STILL_S = 3.0  # after the last press: whoever goes on pressing was not knocking
NEXT_DIGIT_TIMEOUT_S = 8.0
_DIGITS, _MOST_PRESSES = 3, 7


class Knock:
    """One attempt. Only a phone that had asked by `began_s` can be meant.

    A slip does not end it at once, or the rest of the code would be taken for play. But it may be
    only somebody leaning, so it waits long only where a knocker would be reading the next digit.
    """

    def __init__(
        self,
        loop: asyncio.AbstractEventLoop,
        door: Pairing,
        began_s: float,
        on_admitted: Callable[[], object],
    ) -> None:
        self._loop, self._door, self._began_s, self._on_admitted = loop, door, began_s, on_admitted
        self._visitors = door.waiting_since(began_s)
        self._presses: list[int] = []
        self._timer: asyncio.TimerHandle | None = None
        self.is_over = False
        self._show()

    @property
    def has_begun(self) -> bool:
        """Until the first digit's hold, this may be only somebody leaning on the button."""
        return bool(self._presses)

    def went_down(self) -> None:
        self._stop_waiting()

    def held(self) -> None:
        self._presses.append(0)
        self._show()

    def pressed(self) -> None:
        self._presses[-1] += 1
        self._show()

    def came_up(self) -> None:
        is_too_long = len(self._presses) > _DIGITS or max(self._presses, default=0) > _MOST_PRESSES
        if self.is_over or is_too_long:
            self.end()
        elif any(visitor.code == self._code for visitor in self._visitors):
            self._timer = self._loop.call_later(STILL_S, self._admit)
        else:
            is_on_course = any(visitor.code.startswith(self._code) for visitor in self._visitors)
            self._timer = self._loop.call_later(
                NEXT_DIGIT_TIMEOUT_S if is_on_course else STILL_S, self.end
            )

    def end(self) -> None:
        self._stop_waiting()
        self.is_over = True
        self._show()

    @property
    def _code(self) -> str:
        return "".join(map(str, self._presses))

    def _stop_waiting(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _admit(self) -> None:
        if self._door.admit(self._code, shown_by_s=self._began_s):
            self._on_admitted()
        self.end()

    def _show(self) -> None:
        for visitor in self._visitors:
            visitor.knocked = None if self.is_over else self._code
