"""Letting a phone join by knocking, which is entering its code on the big button.

After one very long hold, each digit is a hold followed by that many presses. The phone shows the
digits as they are entered, so no speaker is needed.
"""

import asyncio
from collections.abc import Callable

from launcher.pairing import Pairing

OPENING_HOLD_S = 6.0
STILL_S = 3.0  # The button must rest this long after a code, or it was only being mashed.
NEXT_DIGIT_TIMEOUT_S = 8.0
_DIGITS, _MOST_PRESSES = 3, 7


class Knock:
    """One attempt to enter a code. It can admit only a phone that had asked by `began_s`.

    A mistake does not end it at once, because the rest of the code would then be taken for play.
    But somebody may only be leaning on the button, so it waits long only while the code is right.
    """

    def __init__(
        self,
        loop: asyncio.AbstractEventLoop,
        pairing: Pairing,
        began_s: float,
        on_admitted: Callable[[], object],
    ) -> None:
        self._loop, self._pairing, self._began_s, self._on_admitted = (
            loop,
            pairing,
            began_s,
            on_admitted,
        )
        self._phones = pairing.waiting_since(began_s)
        self._presses: list[int] = []
        self._timer: asyncio.TimerHandle | None = None
        self.is_over = False
        self._show_progress()

    @property
    def has_begun(self) -> bool:
        """Until the first digit's hold, this may be only somebody leaning on the button."""
        return bool(self._presses)

    def went_down(self) -> None:
        self._stop_waiting()

    def held(self) -> None:
        self._presses.append(0)
        self._show_progress()

    def pressed(self) -> None:
        self._presses[-1] += 1
        self._show_progress()

    def came_up(self) -> None:
        is_too_long = len(self._presses) > _DIGITS or max(self._presses, default=0) > _MOST_PRESSES
        if self.is_over or is_too_long:
            self.end()
        elif any(phone.code == self._code for phone in self._phones):
            self._timer = self._loop.call_later(STILL_S, self._admit)
        else:
            is_right_so_far = any(phone.code.startswith(self._code) for phone in self._phones)
            self._timer = self._loop.call_later(
                NEXT_DIGIT_TIMEOUT_S if is_right_so_far else STILL_S, self.end
            )

    def end(self) -> None:
        self._stop_waiting()
        self.is_over = True
        self._show_progress()

    @property
    def _code(self) -> str:
        return "".join(map(str, self._presses))

    def _stop_waiting(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _admit(self) -> None:
        if self._pairing.admit(self._code, shown_by_s=self._began_s):
            self._on_admitted()
        self.end()

    def _show_progress(self) -> None:
        for phone in self._phones:
            phone.knocked = None if self.is_over else self._code
