"""Checks of the Pi, its software and its network. None of them claims a pin."""

import os
import re
import struct
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address
from pathlib import Path

from launcher.admin.doctor import Finding, failure
from launcher.appliance import hotspot
from launcher.appliance.address import AVAHI_FILE, local_name
from launcher.client.daemon import Daemon
from launcher.config.settings import Settings
from launcher.errors import HardwareError, LauncherError
from launcher.install import boot_config, network
from launcher.install.network import HOTSPOT_UNIT
from launcher.install.units import DAEMON, UNITS_FOLDER
from launcher.machine.backends.board import Board, find_board, has_under_voltage
from launcher.machine.backends.choose import choose_backend
from launcher.machine.backends.kernel_pwm import find_channel, overlay_line, pwm_pins
from launcher.machine.backends.lgpio_chip import find_chip
from launcher.machine.backends.lgpio_library import import_lgpio
from launcher.machine.backends.pigpio_socket import HOST, pigpiod_answers
from launcher.paths import system_path
from rules.wording import Message

SUPPLY_RECORD = "/run/launcher-supply"  # launcher-supply.service writes this.
_LOW_NOW, _LOW_SINCE_BOOT = 1 << 0, 1 << 16  # These are bits of `vcgencmd get_throttled`.
_POWER_FIX = "use the official supply, and give the motor and the servo their own"
_TCP_LISTENING = "0A"
_PIGPIOD_FIX = f"start it as `pigpiod -l -n {HOST}`, as the installer arranges"
_REINSTALL = "run `sudo launcher install` again"


def check_computer(settings: Settings, *, has_daemon: bool) -> Iterator[Finding]:
    board = find_board()
    yield Finding("board", "ok", board.model) if board else Finding("board", "skip", "not a Pi")
    try:
        choice = choose_backend(settings)
        backend = choice.backend
        if backend == "lgpio":
            import_lgpio()
    except HardwareError as error:
        yield failure("pin library", error)
    else:
        yield Finding("pin library", "ok", f"{backend}, {choice.why}")
        if backend == "lgpio" and board:
            yield _permissions(has_daemon)
            yield from _pwm(board, settings, has_daemon)
            if pwm_pins(settings):
                yield _analogue_audio(board)
        else:
            yield Finding("permissions", "skip", f"{backend} needs no access to the GPIO chip")
            yield Finding("PWM overlay", "skip", f"{backend} needs none")
    yield check_pigpiod(settings.machine.pigpio_port)
    yield _power() if board else Finding("power", "skip", "only a Pi reports under-voltage")


def _permissions(has_daemon: bool) -> Finding:
    if has_daemon:
        return Finding("permissions", "ok", "the daemon has the pins, and you may reach it")
    try:
        return Finding("permissions", "ok", f"you may open /dev/gpiochip{find_chip()}")
    except HardwareError as error:
        return failure("permissions", error)


def _pwm(board: Board, settings: Settings, has_daemon: bool) -> Iterator[Finding]:
    if not (settings.pins.servo or settings.has_finger):
        yield Finding("PWM overlay", "skip", "no servo is fitted")
    if settings.pins.servo and settings.turntable.pulses == "software":
        fix = 'set turntable.pulses = "hardware"'
        yield Finding(
            "PWM overlay", "warn", "software pulses are too coarse to find most seats", fix
        )
    for pin in pwm_pins(settings):
        yield _channel(board, settings, pin, has_daemon)


def _channel(board: Board, settings: Settings, pin: int, has_daemon: bool) -> Finding:
    check = "PWM overlay"
    try:
        channel = find_channel(board, pin, settings)
    except HardwareError as error:
        return failure(check, error)
    if not has_daemon and not os.access(channel.chip / "export", os.W_OK):
        fix = "run the installer for its udev rules, and `sudo adduser $USER gpio`"
        return Finding(check, "fail", f"you may not use {channel.chip}", fix)
    function = _output_of("pinctrl", "get", str(pin))
    if b"//" in function and b"PWM" not in function:
        fix = f"put {overlay_line(*pwm_pins(settings))} in /boot/firmware/config.txt, and reboot"
        return Finding(check, "fail", f"GPIO {pin} is not connected to the PWM driver", fix)
    return Finding(check, "ok", f"{channel.chip.name}, channel {channel.number}")


def _analogue_audio(board: Board) -> Finding:
    check, path = "analogue audio", boot_config.PATH
    if board.has_rp1:
        return Finding(check, "ok", "a Pi 5 has none to share the servo's PWM")
    try:
        text = system_path(path).read_text("latin-1")
    except OSError as error:
        return Finding(check, "skip", f"cannot read {path}: {error.strerror}")
    if lines := boot_config.audio_lines(text):
        fix = f"run `sudo launcher install`, or take audio out of {path}; then reboot"
        return Finding(check, "warn", f"{lines[0]} shares the servo's PWM, and can stop it", fix)
    with suppress(OSError):
        if b"bcm2835 Headphones" in system_path("/proc/asound/cards").read_bytes():
            fix = f"reboot; if it stays, look in the files that {path} includes"
            return Finding(check, "warn", "it is running, and shares the servo's PWM", fix)
    return Finding(check, "ok", "off, so the servo has the PWM to itself")


def _power() -> Finding:
    flags = _throttled_flags(_output_of("vcgencmd", "get_throttled"))
    if flags is None:
        flags = _flags_without_the_firmware()
    if flags is None:
        return Finding("power", "skip", "neither vcgencmd nor the rpi_volt driver answers")
    if flags & _LOW_NOW:
        return Finding("power", "fail", "under-voltage now", _POWER_FIX)
    if flags & _LOW_SINCE_BOOT:
        return Finding("power", "warn", "there has been under-voltage since boot", _POWER_FIX)
    return Finding("power", "ok", "no under-voltage")


def _output_of(*command: str) -> bytes:
    """A program's output, which is empty if the program is missing or does not answer."""
    with suppress(OSError, subprocess.SubprocessError):
        return subprocess.run(command, capture_output=True, timeout=5).stdout
    return b""


def _throttled_flags(answer: bytes) -> int | None:
    found = re.search(rb"throttled=(0x[0-9a-f]+)", answer)
    return int(found[1], 16) if found else None


def _flags_without_the_firmware() -> int | None:
    """The flags where `vcgencmd` cannot run, as in the service's sandbox.

    They come from the kernel's alarm, and from what the firmware said when the service started.
    """
    is_low, earlier = has_under_voltage(), 0
    with suppress(OSError):
        earlier = _throttled_flags(system_path(SUPPLY_RECORD).read_bytes()) or 0
    if is_low:
        return _LOW_NOW
    if earlier & (_LOW_NOW | _LOW_SINCE_BOOT):
        return _LOW_SINCE_BOOT
    return None if is_low is None else 0


def check_pigpiod(port: int) -> Finding:
    """Check that pigpiod, which has no password, cannot be reached from the network."""
    addresses = list(_listeners(port))
    exposed = [address for address in addresses if not address.is_loopback]
    if not addresses:
        return Finding("pigpiod", "ok", f"nothing listens on port {port}")
    if not pigpiod_answers(port):
        detail = f"something listens on port {port}, but no pigpiod answers at {HOST}"
        return Finding("pigpiod", "warn", detail, f"if it is pigpiod, {_PIGPIOD_FIX}")
    if exposed:
        detail = f"it listens on {exposed[0]}, so anyone on the network may run the motor"
        return Finding("pigpiod", "fail", detail, _PIGPIOD_FIX)
    return Finding("pigpiod", "ok", "it listens on loopback only")


def _listeners(port: int) -> Iterator[IPv4Address | IPv6Address]:
    for table in ("tcp", "tcp6"):
        with suppress(OSError):
            for row in system_path(f"/proc/net/{table}").read_text().splitlines()[1:]:
                _, local, _, state, *_ = row.split()
                address, _, its_port = local.partition(":")
                if state == _TCP_LISTENING and int(its_port, 16) == port:
                    # The kernel prints an address as 32-bit words in its own byte order.
                    words = [int(address[at : at + 8], 16) for at in range(0, len(address), 8)]
                    yield ip_address(struct.pack(f"={len(words)}I", *words))


def check_page(daemon: Daemon) -> Iterator[Finding]:
    """Report a page that the daemon cannot serve, such as when its address is taken."""
    with suppress(LauncherError):  # A daemon that does not answer has been reported already.
        if error := daemon.get("/api/page").get("error"):
            yield failure("page", LauncherError(error["message"]))


def check_network(listen: str) -> Iterator[Finding]:
    """Check that phones can find the installed service, by its name and by its hotspot.

    `listen` is the setting `page.listen`. This only reads files, so it works in the daemon's
    sandbox.
    """
    if system_path(DAEMON.path).exists():
        yield _check_announcement(listen)
        yield _check_hotspot()


def _check_announcement(listen: str) -> Finding:
    check, name = "announcement", local_name()
    if network.avahi_file_for(listen) is None:
        return Finding(check, "skip", f"page.listen is {listen}, which no phone can look up")
    if not _text(AVAHI_FILE):
        return Finding(check, "warn", "the page is not announced", _REINSTALL)
    if not (pid := _text("/run/avahi-daemon/pid").strip()):
        fix = "run `sudo systemctl enable --now avahi-daemon`"
        return Finding(check, "warn", f"avahi is not running, so {name} leads nowhere", fix)
    title = re.search(r"running \[(.+?)\]", _text(f"/proc/{pid}/cmdline"))
    if title and title[1].lower() != name:
        detail = f"another computer is {name}, so this one is {title[1]}"
        fix = "give it another name with `sudo raspi-config`, reboot, and print the card again"
        message = Message("check.announcement.taken", name=name, own=title[1])
        return Finding(check, "warn", detail, fix, (message,))
    message = Message("check.announcement.ok", name=name)
    return Finding(check, "ok", f"phones find this computer as {name}", None, (message,))


def _check_hotspot() -> Finding:
    check = "hotspot"
    if not system_path(network.HOTSPOT_UNIT_PATH).exists():
        return Finding(check, "skip", "there is none: `sudo launcher install --hotspot` adds it")
    own = hotspot.read_hotspot(system_path(hotspot.HOTSPOT_FILE))
    if own is None:
        fix = f"log in again if you have only just joined the group, or else {_REINSTALL}"
        return Finding(check, "warn", f"{hotspot.HOTSPOT_FILE} cannot be read", fix)
    if not system_path(f"{UNITS_FOLDER}/multi-user.target.wants/{HOTSPOT_UNIT}").is_symlink():
        return Finding(check, "warn", f"{HOTSPOT_UNIT} is not enabled", _REINSTALL)
    switches = system_path("/sys/class/rfkill").glob("*")
    radios = [switch for switch in switches if _text(switch / "type").strip() == "wlan"]
    if not radios:
        return Finding(check, "warn", "there is no Wi-Fi radio", "plug in a Wi-Fi adapter")
    if all("1" in _text(radio / "soft") + _text(radio / "hard") for radio in radios):
        return Finding(check, "warn", "Wi-Fi is blocked", hotspot.COUNTRY_FIX)
    message = Message("check.hotspot.ok", name=own.name)
    return Finding(check, "ok", f"away from home it makes the Wi-Fi {own.name}", None, (message,))


def _text(path: str | Path) -> str:
    with suppress(OSError):
        return (system_path(path) if isinstance(path, str) else path).read_text("utf-8", "replace")
    return ""
