"""A network between a phone and the daemon, whose connections can stall or break."""

import socket
import threading
from contextlib import suppress

# A request with this header loses its connection, "before" or "after" it reaches the daemon.
BREAK_HEADER = "x-break-connection"


class Wifi:
    """A relay on loopback. What a stalled connection carries arrives when it recovers."""

    def __init__(self, daemon_port):
        self._daemon_port, self._flowing, self._sockets = daemon_port, [], []
        self._stalls_new_ones = False
        self._unanswered = set()  # These connections break as soon as an answer comes.
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self.answers = 0
        threading.Thread(target=self._accept, daemon=True).start()

    def stall(self, *, new_ones_too):
        self._stalls_new_ones = new_ones_too
        for flowing in self._flowing:
            flowing.clear()

    def let_new_ones_through(self):
        self._stalls_new_ones = False

    def recover(self):
        self.let_new_ones_through()
        for flowing in self._flowing:
            flowing.set()

    def close(self):
        self.recover()
        for one in (self._listener, *self._sockets):
            with suppress(OSError):
                one.shutdown(socket.SHUT_RDWR)
            one.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                phone, _ = self._listener.accept()
                daemon = socket.create_connection(("127.0.0.1", self._daemon_port))
                flowing = threading.Event()
                if not self._stalls_new_ones:
                    flowing.set()
                self._flowing.append(flowing)
                self._sockets += [phone, daemon]
                for ends in ((phone, daemon), (daemon, phone)):
                    threading.Thread(target=self._carry, args=(*ends, flowing), daemon=True).start()

    def _carry(self, source, sink, flowing):
        with suppress(OSError):
            while data := source.recv(65536):
                flowing.wait()
                if f"{BREAK_HEADER}: before".encode() in data:
                    source.shutdown(socket.SHUT_RDWR)
                    return
                if f"{BREAK_HEADER}: after".encode() in data:
                    self._unanswered.add(source)
                if sink in self._unanswered:
                    sink.shutdown(socket.SHUT_RDWR)
                    return
                self.answers += data.startswith(b"HTTP/")
                sink.sendall(data)
            if flowing.is_set():
                sink.shutdown(socket.SHUT_WR)
