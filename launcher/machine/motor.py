"""The motor's pins, and the limits that hold whatever is asked of them."""

import asyncio
import threading

from launcher.config import settings
from launcher.config.settings import CUTOFF_RESET_MS, LONGEST_BRAKED_RUN_MS
from launcher.machine.outputs import OutputLine


class Motor:
    """The roller's DC motor, on an H-bridge's three lines or on `forward` alone.

    No run is longer than `longest_run_s`, and after a `cut` every line stays low until `arm`.
    An H-bridge brakes while all three of its lines are high, and coasts while `enable` is low.
    """

    def __init__(
        self,
        loop: asyncio.AbstractEventLoop,
        limits: settings.MotorSettings,
        forward: OutputLine,
        reverse: OutputLine | None = None,
        enable: OutputLine | None = None,
    ) -> None:
        self._loop, self._limits = loop, limits
        self._forward, self._reverse, self._enable = forward, reverse, enable
        self.pulls_back = reverse is not None and limits.reverse_ms > 0
        # The hardware cut-off circuit times `enable`, so it counts a run and its brake as one. It
        # resets while `enable` is low, so the brake ends before the pause does.
        self._brake_ms = limits.pause_ms - CUTOFF_RESET_MS if self.pulls_back else 0
        self.longest_run_s = limits.max_run_ms / 1000
        if self.pulls_back:
            before_brake_s = (LONGEST_BRAKED_RUN_MS - self._brake_ms) / 1000
            self.longest_run_s = min(self.longest_run_s, before_brake_s)
        self._lock = threading.Lock()  # A cut can come from any thread.
        self._high: list[OutputLine] = []  # These are lowered from last to first.
        self._timer: asyncio.TimerHandle | None = None
        self._running = self._braking = self._closed = False
        self._budget_s = float(limits.duty_burst_s)
        self._recovery_rate = limits.duty_percent / (100 - limits.duty_percent)
        self._since_s = loop.time()
        self.is_cut = False
        # This is set while the motor may still be spinning, as its next run may be the other way.
        self.needs_brake = False

    def forward(self) -> None:
        self._run(self._forward)

    def reverse(self) -> None:
        assert self._reverse
        self._run(self._reverse)

    def brake(self) -> None:
        """End the run. A motor that pulls back is braked, and any other coasts."""
        if not self.needs_brake:
            self.stop()
        elif not self._braking:
            with self._lock:
                if not self.is_cut:
                    # Enable rises last and falls first. Otherwise, one direction alone would be
                    # high for a moment, and would drive the motor.
                    self._raise_lines(self._forward, self._reverse, self._enable)
            self._end_phase()
            self._braking = True
            self._timer = self._loop.call_later(self._brake_ms / 1000, self._end_brake)

    async def pause(self) -> None:
        """End the run, and wait until another may begin, in either direction."""
        self.brake()
        await asyncio.sleep(self._brake_ms / 1000)
        # There are two waits, so that the cut-off has its whole reset time even after a late brake.
        await asyncio.sleep((self._limits.pause_ms - self._brake_ms) / 1000)

    def stop(self) -> None:
        """Lower every line, and let the motor coast."""
        self._lower_all_lines()
        self._end_phase()

    def cut(self) -> None:
        """Lower every line, and keep them low until `arm`. Any thread may call this."""
        self.is_cut = True
        self._lower_all_lines()

    def arm(self) -> None:
        self.is_cut = self._closed

    def rest_needed_s(self) -> float:
        """How long to wait until the duty limit allows a whole run."""
        self._update_budget()
        run_s = self.longest_run_s + self._limits.reverse_ms / 1000
        return max(0.0, run_s - self._budget_s) / self._recovery_rate

    def close(self) -> None:
        """Stop permanently. Whoever made the lines closes them."""
        self._closed = True
        self.cut()
        self.stop()

    def _run(self, direction: OutputLine) -> None:
        self.stop()
        with self._lock:
            if not self.is_cut:
                self.needs_brake = self.pulls_back
                self._raise_lines(self._enable, direction)
        self._running = True
        self._timer = self._loop.call_later(self.longest_run_s, self.brake)

    def _end_brake(self) -> None:
        self.needs_brake = self.is_cut  # After a cut, the brake was not finished.
        self.stop()

    def _raise_lines(self, *lines: OutputLine | None) -> None:
        # A line that is already high is not written again, because it may have been forced low when
        # its time limit expired (see `backends/lease.py`), and it must then stay low.
        was_high, self._high = self._high, [line for line in lines if line]
        for line in self._high:
            if line not in was_high:
                line.on()

    def _lower_all_lines(self) -> None:
        with self._lock:
            lines, self._high = self._high, []
            _lower(lines)

    def _end_phase(self) -> None:
        self._update_budget()
        self._running = self._braking = False
        timer, self._timer = self._timer, None
        if timer:
            timer.cancel()

    def _update_budget(self) -> None:
        now_s = self._loop.time()
        rate = -1 if self._running else self._recovery_rate
        budget_s = self._budget_s + rate * (now_s - self._since_s)
        self._budget_s, self._since_s = min(budget_s, self._limits.duty_burst_s), now_s


def _lower(lines: list[OutputLine]) -> None:
    """Lower the lines from last to first. Every line is tried, even if another fails."""
    if lines:
        try:
            lines[-1].off()
        finally:
            _lower(lines[:-1])
