"""The voice and the camera reach a kernel's device, each from inside its own unit's sandbox.

Each device is plugged in after the unit has started, which is the harder case for a sandbox.
"""

import base64
import io
from array import array

from PIL import Image, ImageStat

from tests.e2e.vm.harness.guest import curl

RATE_HZ = 22050


def loud_seconds(guest, seconds, meanwhile=":"):
    """Record the other end of the loopback card. Return how much of that was not silence."""
    shape = f"--file-type=raw --format=S16_LE --channels=1 --rate={RATE_HZ} --duration={seconds}"
    guest.run(f"arecord --device=plughw:Loopback,1 {shape} /run/heard & {meanwhile}; wait $!")
    return sum(abs(sample) > 500 for sample in array("h", guest.read("/run/heard"))) / RATE_HZ


def test_the_voice_reaches_a_sound_card(guest):
    guest.configure('voice.device = "plughw:CARD=Loopback"', "launcher-voice")
    guest.wait_until("journalctl -b -u launcher-voice | grep -q Listening")
    guest.run("modprobe snd-aloop; udevadm settle; sleep 3")
    announce = curl("/api/command", {"line": "announce prompt.turn --text player=Ana"})

    assert loud_seconds(guest, 1) == 0
    assert loud_seconds(guest, 5, meanwhile=announce) > 0.2  # speech alone: there is no effect
    assert "playing through plughw:CARD=Loopback" in guest.as_owner("launcher doctor").stdout


def test_the_camera_opens_a_v4l2_device(guest):
    health = f'{curl("/api/state")} | grep -q \'"health": *"%s"\''
    guest.configure('camera.source = "usb:0"', "launcher-camera")
    guest.wait_until(health % "unplugged")

    guest.run("modprobe vivid node_types=0x1 num_inputs=1 input_types=0")  # a webcam alone

    guest.wait_until(health % "idle")
    jpeg = base64.b64decode(guest.api("/api/camera/view")["picture"].partition(",")[2])
    colour_bars = Image.open(io.BytesIO(jpeg))
    assert min(ImageStat.Stat(colour_bars).stddev) > 50
