"""A stand-in for pigpiod, on a free loopback port. It runs stored scripts as pigpio.c does."""

import itertools
import socket
import struct
import threading
import time
from collections import deque
from contextlib import suppress

INITING, HALTED, RUNNING = 0, 1, 2
BAD_SCRIPT, BAD_SCRIPT_ID, NO_SCRIPT_ROOM, NOT_READY, BAD_PULSE = -47, -48, -57, -62, -7
NOT_PERMITTED = -41
SLOTS = 32
PI_4 = 0xC03111
_OPERANDS = {"tag": 1, "mils": 1, "dcr": 1, "jp": 1, "jmp": 1, "w": 2, "servo": 2}
_COMMANDS = {
    0: "set_mode", 1: "get_mode", 2: "set_pull", 3: "read", 4: "write", 8: "servo", 10: "bank",
    16: "tick", 17: "revision", 19: "mask", 21: "unmask", 38: "store", 39: "delete", 40: "run",
    41: "stop", 45: "status", 97: "ignore", 99: "handle",
    117: "update",
}  # fmt: skip
_STATUS, _NOTIFY_IN_BAND = 45, 99


class Script:
    def __init__(self, text, write, servo=None):
        self.parameters, self.state, self._write = [0] * 10, INITING, write
        self._servo = servo
        self._steps, self._tags, self._halt = [], {}, threading.Event()
        words = iter(text.split())
        for word in words:
            operands = [next(words) for _ in range(_OPERANDS[word])]
            if word == "tag":
                self._tags[int(operands[0])] = len(self._steps)
            else:
                self._steps.append((word, operands))

    def start(self):
        self._halt.clear()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def stop(self):
        self._halt.set()
        if self.state == RUNNING:
            self._thread.join()

    def _run(self):
        self.state, counter, flags = RUNNING, 0, 0
        while counter < len(self._steps) and not self._halt.is_set():
            word, operands = self._steps[counter]
            values = [self.parameters[int(x[1:])] if x[0] == "p" else int(x) for x in operands]
            counter += 1
            if word == "dcr":
                flags = self.parameters[int(operands[0][1:])] = values[0] - 1
            elif word == "mils":
                self._halt.wait(values[0] / 1000)
                flags = 0  # An ordinary command's result replaces the flags.
            elif word == "w":
                flags = self._write(*values)
            elif word == "servo":
                flags = self._servo(*values, b"")
            elif word == "jmp" or flags >= 0:
                counter = self._tags[values[0]]
        self.state = HALTED


class Pigpiod:
    """The fake pigpiod. `changes` holds (time, pin, level) for outputs. Clear `awake` to freeze it.

    It starts as a Pi does: GPIO 0 to 8 are pulled up, and the rest down.
    """

    def __init__(self):
        self._pulls = [int(pin <= 8) for pin in range(32)]
        self.levels, self.modes, self.pulses_us = list(self._pulls), [0] * 32, {}
        self.forbidden, self._masks, self._handles = set(), {}, itertools.count()
        self.changes, self.scripts, self.heard = [], {}, deque(maxlen=1000)
        self.awake = threading.Event()
        self.awake.set()
        self._grounded, self._connections, self._listeners = set(), [], {}
        self._dead = False
        self._server = socket.create_server(("127.0.0.1", 0))
        self.port = self._server.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def level(self, pin):
        return self.levels[pin]

    def drive(self, pin, level):
        """Act as a switch or a sensor does: ground an input, or leave it to its pull resistor."""
        self._grounded.discard(pin) if level else self._grounded.add(pin)
        self._set(pin, level and self._pulls[pin])

    def die(self):
        """Act as if killed, which leaves the pins as they are. The test keeps the port."""
        self._dead = True
        for script in list(self.scripts.values()):
            script.stop()
        self.scripts.clear()
        for connection in self._connections:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def restart(self):
        self._dead = False

    def close(self):
        self.die()
        self.awake.set()
        self._server.shutdown(socket.SHUT_RDWR)
        self._server.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                connection, _ = self._server.accept()
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self._connections.append(connection)
                threading.Thread(target=self._serve, args=[connection], daemon=True).start()

    def _serve(self, connection):
        with connection, suppress(OSError):
            while len(request := connection.recv(16, socket.MSG_WAITALL)) == 16 and not self._dead:
                command, first, second, size = struct.unpack("4I", request)
                extra = connection.recv(size, socket.MSG_WAITALL) if size else b""
                self.awake.wait()
                self.heard.append((_COMMANDS[command], first, second))
                result = getattr(self, f"_do_{_COMMANDS[command]}")(first, second, extra) or 0
                tail = result if command == _STATUS and isinstance(result, bytes) else b""
                result = len(tail) or result
                connection.sendall(request[:12] + struct.pack("I", result % 2**32) + tail)
                if command == _NOTIFY_IN_BAND:
                    self._listeners[result] = connection

    def _set(self, pin, level):
        if self.levels[pin] != level:
            self.levels[pin] = level
            if self.modes[pin]:
                self.changes.append((time.monotonic(), pin, level))
            report = struct.pack("HHII", 0, 0, self._do_tick(), self._do_bank())
            for handle, mask in list(self._masks.items()):
                if mask >> pin & 1:
                    with suppress(OSError):
                        self._listeners[handle].send(report)

    def _do_handle(self, *_):
        return next(self._handles)

    def _do_mask(self, handle, mask, _):
        self._masks[handle] = mask

    def _do_unmask(self, handle, *_):
        self._masks.pop(handle, None)

    def _do_ignore(self, *_):
        pass

    def _do_set_mode(self, pin, mode, _):
        self.modes[pin] = mode

    def _do_get_mode(self, pin, *_):
        return self.modes[pin]

    def _do_set_pull(self, pin, pull, _):
        self._pulls[pin] = int(pull == 2)  # A floating pin is treated as pulled down.
        if not self.modes[pin] and pin not in self._grounded:
            self._set(pin, self._pulls[pin])

    def _do_read(self, pin, *_):
        return self.levels[pin]

    def _do_write(self, pin, level, *_):
        if pin in self.forbidden:
            return NOT_PERMITTED
        self.modes[pin] = 1
        self.pulses_us.pop(pin, None)
        self._set(pin, level)
        return 0

    def _do_servo(self, pin, pulse_us, _):
        if pulse_us and not 500 <= pulse_us <= 2500:
            return BAD_PULSE
        self.pulses_us[pin] = pulse_us
        return 0

    def _do_bank(self, *_):
        return sum(level << pin for pin, level in enumerate(self.levels))

    def _do_tick(self, *_):
        return time.monotonic_ns() // 1000 % 2**32

    def _do_revision(self, *_):
        return PI_4

    def _do_store(self, _, __, text):
        slot = next((slot for slot in range(SLOTS) if slot not in self.scripts), None)
        if slot is None:
            return NO_SCRIPT_ROOM
        try:
            script = self.scripts[slot] = Script(text.decode(), self._do_write, self._do_servo)
        except (KeyError, RuntimeError, StopIteration):
            return BAD_SCRIPT
        threading.Timer(0.005, setattr, [script, "state", HALTED]).start()
        return slot

    def _do_update(self, slot, _, packed):
        if slot not in self.scripts:
            return BAD_SCRIPT_ID
        values = struct.unpack(f"{len(packed) // 4}i", packed)
        self.scripts[slot].parameters[: len(values)] = values
        return 0

    def _do_run(self, slot, _, packed):
        if slot in self.scripts and self.scripts[slot].state != HALTED:
            return NOT_READY
        return self._do_update(slot, _, packed) or self.scripts[slot].start()

    def _do_stop(self, slot, *_):
        return self.scripts[slot].stop() if slot in self.scripts else BAD_SCRIPT_ID

    def _do_delete(self, slot, *_):
        return self.scripts.pop(slot).stop() if slot in self.scripts else BAD_SCRIPT_ID

    def _do_status(self, slot, *_):
        script = self.scripts.get(slot)
        return struct.pack("11i", script.state, *script.parameters) if script else BAD_SCRIPT_ID
