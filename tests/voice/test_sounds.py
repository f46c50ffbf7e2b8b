"""Sound files, synthesisers, the cache and the choice of device."""

import asyncio
import math
import os
import struct
import sys
from array import array
from itertools import pairwise
from random import Random
from types import SimpleNamespace

import pytest

from launcher.voice import speaker, synthesisers
from launcher.voice.effects import load_own_sounds, make_effects
from launcher.voice.outputs import PhraseCache
from launcher.voice.sound import LOUDEST, RATE_HZ, mixed, read_wav
from launcher.voice.speaker import devices_to_try
from launcher.voice.status import VoiceStatus
from launcher.voice.synthesisers import Espeak, Piper, VoiceError, romanised
from tests.support.pi import pi  # noqa: F401
from tests.support.tools import require_tool

PACKERS = {
    "u8": lambda v: bytes([128 + round(127 * v)]),
    "s16": lambda v: round(v * 2**15).to_bytes(2, "little", signed=True),
    "s24": lambda v: round(v * 2**23).to_bytes(3, "little", signed=True),
    "s32": lambda v: round(v * 2**31).to_bytes(4, "little", signed=True),
    "f32": lambda v: struct.pack("<f", v),
    "f64": lambda v: struct.pack("<d", v),
}


def tone(kind="s16", rate=22050, channels=1, seconds=0.1, extensible=False, size=None, code=None):
    """A WAV file of 440 Hz at half of full scale, with an odd-sized chunk of tags in it."""
    pack, code = PACKERS[kind], code or (3 if kind[0] == "f" else 1)
    values = (math.sin(math.tau * 440 * n / rate) / 2 for n in range(int(rate * seconds)))
    body, frame = b"".join(pack(value) * channels for value in values), len(pack(0)) * channels
    shape = (channels, rate, rate * frame, frame, 8 * len(pack(0)))
    header = struct.pack("<HHIIHH", 0xFFFE if extensible else code, *shape)
    header += struct.pack("<HHIH14x", 22, shape[-1], 0, code) if extensible else b""
    chunks = b"LIST\3\0\0\0abc\0fmt " + struct.pack("<I", len(header)) + header
    chunks += b"data" + struct.pack("<I", len(body) if size is None else size) + body
    return b"RIFF" + struct.pack("<I", len(chunks) + 4) + b"WAVE" + chunks


@pytest.mark.parametrize(
    "saved",
    [
        *({"kind": kind} for kind in PACKERS),
        *({"rate": rate} for rate in (8000, 11025, 44100, 48000, 192000)),
        {"kind": "s24", "rate": 96000, "channels": 6, "extensible": True},
        {"kind": "f32", "channels": 2, "extensible": True},
        {"size": 0},
        {"size": 0xFFFFFFFF},
    ],
    ids=str,
)
def test_any_wav_keeps_its_length_pitch_and_loudness(saved):
    sound = read_wav(tone(**saved))

    assert len(sound) == pytest.approx(RATE_HZ / 10, abs=3)
    assert sum(a <= 0 < b for a, b in pairwise(sound)) == pytest.approx(44, abs=1)
    assert max(sound) == pytest.approx(LOUDEST / 2, rel=0.03)


def test_a_damaged_wav_is_read_or_refused_and_nothing_worse():
    chance, refused = Random(1), 0
    for _ in range(500):
        data = bytearray(tone(chance.choice(list(PACKERS)), 8000, seconds=0.01))
        for _ in range(3):
            data[chance.randrange(56)] = chance.choice([0, 1, 3, 255])
        try:
            read_wav(bytes(data[: chance.randrange(20, 300)]), 10)
        except ValueError:
            refused += 1
    assert 0 < refused < 500


def test_an_owners_files_are_found_and_each_bad_one_is_named(tmp_path):
    files = {
        "Hit.WAV": tone(),
        "._hit.wav": b"a Mac's notes",
        "win.mp3": b"ID3",
        "call.wav": tone(code=17),
        "blank.wav": tone("u8", 1000, seconds=11),
        "tick.wav": tone(seconds=0),
        "Ana.wav": tone(),
        "Names/zoe\u0308.wav": tone(),
        "Names/Ben.wav": b"",
        "Names/Cy.wav": tone(),
    }
    (tmp_path / "Names").mkdir()
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)

    own = load_own_sounds(tmp_path, ["Zoë", "Ben", "../Ana", f"{tmp_path}/Hit", "*"])

    assert (list(own.effects), list(own.names)) == (["hit"], ["Zoë"])
    assert [reason.removeprefix(f"{tmp_path}/")[:26] for reason in own.skipped] == [
        "Ana.wav: the effects are h",
        "Names/Ben.wav: it is not a",
        "blank.wav: it is longer th",
        "call.wav: it is compressed",
        "tick.wav: it is silent",
        "win.mp3: it is not a WAV f",
    ]


def test_the_effects_are_short_audible_different_and_leave_room_for_speech():
    effects = make_effects()

    assert {"hit", "blank", "call", "win", "tick"} == set(effects)
    assert len({sound.tobytes() for sound in effects.values()}) == len(effects)
    for sound in effects.values():
        assert len(sound) < 1.5 * RATE_HZ and LOUDEST / 10 < max(sound) < LOUDEST / 2


def test_a_mix_is_scaled_and_clipped():
    sounds = [array("h", [30000, -30000, 400]), array("h", [30000, -30000])]

    assert list(mixed(sounds, 100)) == [LOUDEST, -LOUDEST, 400]
    assert list(mixed(sounds, 50)) == [15000, -15000, 100]


class Counting:
    def __init__(self):
        self.asked = []

    def speak(self, text, language):
        self.asked.append(text)
        return array("h", [1000] * 100)


def sounds_of(phrases, text):
    async def collect():
        return [sound async for sound in phrases.sounds_of(text)]

    return asyncio.run(collect())


def test_a_prepared_line_needs_no_synthesis():
    phrases = PhraseCache(synthesiser := Counting())
    asyncio.run(phrases.prepare(["Hit 2!", "2 hits for Ana."]))

    assert len(sounds_of(phrases, "Hit 2! 2 hits for Ana.")) == 2
    assert synthesiser.asked == ["Hit 2!", "2 hits for Ana."]


def test_the_cache_is_bounded_and_keeps_what_is_in_use():
    phrases = PhraseCache(synthesiser := Counting(), cache_bytes=2000)
    asyncio.run(phrases.prepare(f"Ready {n}." for n in range(100)))
    assert len(synthesiser.asked) < 10

    for n in range(50):
        sounds_of(phrases, f"Ready 0. New {n}.")

    assert (phrases.cached_bytes, synthesiser.asked.count("Ready 0.")) == (2000, 1)


def test_a_recorded_name_takes_the_place_of_the_spoken_one():
    phrases = PhraseCache(synthesiser := Counting())
    phrases.recorded_names = {"Ana": array("h", [7]), "(.*": array("h", [8])}

    sounds = sounds_of(phrases, "¡Ana gana! Anabel hits (.*!")

    assert [sound[0] for sound in sounds] == [7, 1000, 1000, 8]
    assert synthesiser.asked == ["gana!", "Anabel hits"]


@pytest.mark.parametrize(
    ("name", "as_text"),
    [
        ("[[h@l'oU]]", "h@l'oU"),
        ("[\u200d[h@l'oU]]", "h@l'oU"),
        ("<break time='9s'/>", "break time='9s'/"),
        ("\x0180S Ana", "80S Ana"),
    ],
)
@pytest.mark.slow
def test_a_name_is_only_text_to_espeak(name, as_text):
    require_tool("espeak-ng", "espeak-ng")

    assert Espeak().speak(name, "en") == Espeak().speak(as_text, "en")


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("李明", "li ming"),
        ("さくら", "sakura"),
        ("Дмитрий", "dmitriy"),
        ("محمد", "mahamad"),
        ("שרה", "sarah"),
        ("Nguyễn", "Nguyen"),
        ("Ana❤️", "Ana heart"),
        ("👍🏽", "thumbsup"),
        ("★", "black star"),
        ("¡Zoë, l\u2019été!", "¡Zoë, l\u2019été!"),
    ],
)
def test_a_name_in_any_script_becomes_latin_letters(name, said):
    assert romanised(name, can_say=lambda symbol: False).strip() == said


@pytest.mark.slow
def test_espeak_says_a_name_in_another_script_and_every_emoji():
    require_tool("espeak-ng", "espeak-ng")
    speak = Espeak().speak

    assert speak("Hit for 李明!", "en") == speak("Hit for li ming!", "en")
    assert speak("🦄", "de") != speak("unicorn", "de")  # It has a German name for this one.
    for emoji in "🦄👌🫠★":
        assert len(speak(emoji, "de")) > RATE_HZ / 4


@pytest.mark.slow
def test_a_name_is_no_option_to_espeak(tmp_path, monkeypatch):
    require_tool("espeak-ng", "espeak-ng")
    monkeypatch.chdir(tmp_path)

    assert len(Espeak().speak("-wout.wav", "en")) > RATE_HZ / 4
    assert list(tmp_path.iterdir()) == []


def test_piper_speaks_its_own_language_and_is_given_only_text(tmp_path, monkeypatch):
    asked = []
    chunk = SimpleNamespace(audio_int16_bytes=array("h", [900] * 160).tobytes())
    voice = SimpleNamespace(
        config=SimpleNamespace(sample_rate=16000),
        synthesize=lambda text: asked.append(text) or [chunk],
    )

    def load(model):
        assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
        return voice

    monkeypatch.setenv("ORT_DISABLE_TELEMETRY", "0")
    stand_in = SimpleNamespace(PiperVoice=SimpleNamespace(load=load))
    monkeypatch.setitem(sys.modules, "piper", stand_in)
    monkeypatch.setattr(synthesisers, "find_spec", lambda name: True)
    (model := tmp_path / "john.onnx").touch()
    with pytest.raises(VoiceError, match=r"Cannot read .*john\.onnx\.json"):
        Piper(model, Counting())
    (tmp_path / "john.onnx.json").write_text('{"espeak": {"voice": "en-us"}}')
    piper = Piper(model, otherwise := Counting())

    assert len(piper.speak("Hit [[a]]", "en")) == 220
    piper.speak("Hallo", "de")

    assert (asked, otherwise.asked) == (["Hit a"], ["Hallo"])


JACK = " 0 [Headphones     ]: bcm2835_headpho - bcm2835 Headphones\n     bcm2835 Headphones\n"
HDMI = " 1 [vc4hdmi0       ]: vc4-hdmi - vc4-hdmi-0\n                      vc4-hdmi-0\n"
USB = " 2 [Device         ]: USB-Audio - USB2.0 Device\n      Generic at usb-1.3, full speed\n"


@pytest.fixture
def cards(pi):  # noqa: F811
    require_tool("aplay", "alsa-utils")
    return lambda *listed: pi.build().write("proc/asound/cards", "".join(listed)) and pi


@pytest.mark.slow
def test_a_pi_tries_usb_then_bluetooth_then_hdmi(cards):
    cards(JACK, HDMI, USB).write("etc/alsa/conf.d/20-bluealsa.conf", "")

    assert devices_to_try("") == ["plughw:CARD=Device", "bluealsa", "sysdefault:CARD=vc4hdmi0"]


@pytest.mark.slow
def test_the_jack_alone_is_no_speaker(cards):
    cards(JACK)

    with pytest.raises(VoiceError, match="There is no speaker"):
        devices_to_try("")


@pytest.mark.parametrize(
    "device",
    ["default", "sysdefault", "pulse", "hw:0", "plughw:0,2", "plug:hw:0", "dmix:CARD=Headphones"],
)
@pytest.mark.slow
def test_a_device_that_may_be_the_jack_is_refused(cards, device):
    cards(JACK, HDMI, USB)

    with pytest.raises(VoiceError, match="analogue jack"):
        devices_to_try(device)


@pytest.mark.parametrize("device", ["plughw:2,0", "hdmi:CARD=vc4hdmi0,DEV=0", "bluealsa:DEV=0:1"])
@pytest.mark.slow
def test_another_card_may_be_named(cards, device):
    cards(JACK, HDMI, USB)

    assert devices_to_try(device) == [device]


def mixer_control(name, level, capture=""):
    return (
        f"Simple mixer control '{name}',0\n  Capabilities: pvolume\n  Limits: Playback 0 - 37\n"
        f"  Front Left: Playback 17 [46%] [{level}dB] [on]{capture}\n"
    )


@pytest.mark.parametrize(
    ("device", "raised"),
    [("plughw:CARD=Device", ["'Speaker',0"]), ("hw:2,0", ["'Speaker',0"]), ("hw:1", [])],
)
@pytest.mark.slow
def test_only_a_usb_speaker_at_its_start_up_level_is_raised(cards, monkeypatch, device, raised):
    cards(HDMI, USB)
    controls = (
        mixer_control("Speaker", "-20.16")
        + mixer_control("Chosen", "-9.00")
        + mixer_control("Mic", "-20.00", " Capture 3 [9%] [0.00dB] [on]")
    )
    commands = []
    monkeypatch.setattr(
        speaker.subprocess, "check_output", lambda words, **_: commands.append(words) or controls
    )

    speaker.raise_usb_level(device)

    assert [words for words in commands if "sset" in words] == [
        ["amixer", "--card=2", "sset", control, "playback", "0dB"] for control in raised
    ]


@pytest.mark.parametrize(
    ("blocked", "fix"), [("1", "rfkill unblock"), ("0", "is on and connected")]
)
@pytest.mark.slow
def test_a_blocked_bluetooth_is_named(cards, monkeypatch, blocked, fix):
    def no_device(device):
        raise OSError("No such device")

    async def trouble():
        reports = []
        await speaker.Speaker("bluealsa", reports.append).play(array("h", [1]))
        return str(reports[0])

    machine = cards(HDMI)
    machine.write("sys/class/rfkill/rfkill0/type", "bluetooth\n")
    machine.write("sys/class/rfkill/rfkill0/soft", f"{blocked}\n")
    monkeypatch.setattr(speaker, "_Aplay", no_device)

    assert fix in asyncio.run(trouble())


@pytest.mark.parametrize(
    ("running", "troubles", "problem"),
    [
        (True, {"piper": "no model"}, None),
        (True, {"speaker": "none"}, "no speaker works"),
        (True, {"synthesiser": "failed"}, "speech program has failed"),
        (False, {}, "not running"),
    ],
)
def test_players_are_told_why_the_voice_cannot_be_heard(running, troubles, problem):
    status = VoiceStatus(running, None, troubles)

    assert problem in str(status.problem) if problem else status.problem is None
