"""Properties that a frame parser must have. Both the host's and the firmware's are tested."""

from launcher.machine.backends.serial_protocol import END, LONGEST_MESSAGE, frame

AWKWARD = b"\xc0\xdb\xdc\xdd\x00\xff"
ROUNDS = 500


def some_bytes(chance, length):
    return bytes(
        chance.choice([chance.choice(AWKWARD), chance.randrange(256)]) for _ in range(length)
    )


def some_message(chance):
    return some_bytes(chance, chance.randint(1, LONGEST_MESSAGE))


def spoil(data, chance, rate):
    """Drop, repeat or corrupt that share of the bytes."""
    heard = bytearray()
    for byte in data:
        if chance.random() >= rate:
            heard.append(byte)
        else:
            heard.extend(chance.choice([[], [byte, byte], [byte ^ chance.randint(1, 255)]]))
    return bytes(heard)


def messages_arrive_however_the_stream_is_cut(make_parser, chance):
    sent = [some_message(chance) for _ in range(ROUNDS)] + [END * LONGEST_MESSAGE]
    stream, parser, found = b"".join(map(frame, sent)), make_parser(), []
    while stream:
        cut = chance.randint(1, 50)
        found += parser.feed(stream[:cut])
        stream = stream[cut:]
    assert found == sent


def the_frame_after_any_noise_arrives(make_parser, chance):
    parser = make_parser()
    for _ in range(ROUNDS):
        message = some_message(chance)
        noise = some_bytes(chance, chance.randrange(100))
        assert parser.feed(noise + frame(message))[-1] == message


def a_spoilt_frame_is_not_taken_for_another_of_its_length(make_parser, chance):
    parser, dropped = make_parser(), 0
    for _ in range(4 * ROUNDS):
        message = some_message(chance)
        found = parser.feed(spoil(frame(message), chance, 0.05) + END)
        assert all(other == message or len(other) != len(message) for other in found)
        dropped += not found
    assert dropped > ROUNDS


def a_message_that_is_too_long_is_dropped_whole(make_parser, chance):
    parser = make_parser()
    for length in range(LONGEST_MESSAGE + 1, 300):
        too_long = frame(some_bytes(chance, length))
        assert parser.feed(too_long[:-1]) + parser.feed(END) == []
    sound = frame(END * LONGEST_MESSAGE)
    assert parser.feed(sound[:-1] + b"and more") + parser.feed(END) == []


def a_bad_escape_spoils_the_frame(make_parser, chance):
    sound = frame(b"a\xdbb")
    for bad in (b"\xdb", b"\xdb\x00", b"\xdb\xdb"):
        assert make_parser().feed(sound.replace(b"\xdb\xdd", bad)) == []
    assert make_parser().feed(sound[:-1] + b"\xdb" + END) == []


PROPERTIES = [
    messages_arrive_however_the_stream_is_cut,
    the_frame_after_any_noise_arrives,
    a_spoilt_frame_is_not_taken_for_another_of_its_length,
    a_message_that_is_too_long_is_dropped_whole,
    a_bad_escape_spoils_the_frame,
]
