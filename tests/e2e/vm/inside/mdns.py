"""Ask the local network one question, as a phone does: `mdns.py A|SRV NAME`.

The guest's own resolver would ask its own avahi, and never use the radio.
"""

import socket
import struct
import sys

TYPES = {"A": 1, "SRV": 33}


def after_name(packet, at):
    while 0 < packet[at] < 0xC0:
        at += packet[at] + 1
    return at + (2 if packet[at] else 1)


def ask(kind, name):
    labels = b"".join(bytes([len(label)]) + label for label in name.encode().split(b"."))
    question = (
        struct.pack("!6H", 1, 0, 1, 0, 0, 0) + labels + struct.pack("!BHH", 0, TYPES[kind], 1)
    )
    with socket.socket(type=socket.SOCK_DGRAM) as phone:
        phone.settimeout(3)
        phone.sendto(question, ("224.0.0.251", 5353))
        packet = phone.recv(9000)
    data = packet[after_name(packet, after_name(packet, 12) + 4) + 10 :]
    return socket.inet_ntoa(data[:4]) if kind == "A" else int.from_bytes(data[4:6])


print(ask(*sys.argv[1:]))
