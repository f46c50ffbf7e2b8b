"""Every setting, with its default, its bounds and its meaning."""

from dataclasses import dataclass, field, replace

from launcher.config.value_types import (
    ADDRESS,
    FLAG,
    OPTIONAL_PIN,
    PIN,
    SERVER,
    choice,
    list_of,
    number,
    setting,
    split_server,
    text,
    whole,
)
from launcher.limits import MAX_SEATS, MENU_BUTTON, VOICE_LEVELS
from rules.odds import Weights, most_cards_in_a_hit
from rules.wording import ENGLISH, languages

LONGEST_RUN_MS = 3000  # The cut-off circuit and the firmware rely on this limit.
# Braking keeps the cut-off circuit's input high until the last CUTOFF_RESET_MS of the pause. The
# circuit trips sooner after so short a reset, so a run and its brake together have a lower limit.
CUTOFF_RESET_MS, LONGEST_BRAKED_RUN_MS = 10, 2800
CHANCE = number(0, 1)
_FILE = text('a file\'s path, or ""', r".{0,250}")
_TOPIC = r"[A-Za-z0-9_-]{1,50}(/[A-Za-z0-9_-]{1,50}){0,4}"
LEAST_FINGER_US, MOST_FINGER_US = 500, 2500  # pigpio can send no other pulse widths.
# Calibrating moves the finger at most this far from `up_us`. The clip's size depends on it.
FINGER_REACH_US = 520
FINGER_PULSE = whole(LEAST_FINGER_US, MOST_FINGER_US)


@dataclass(frozen=True)
class MachineSettings:
    """What drives the toy."""

    backend: str = setting(
        "auto",
        choice("auto", "pigpio", "lgpio", "serial"),
        "auto takes pigpio where pigpiod answers, and otherwise lgpio. serial is an Arduino.",
    )
    wiring: str = setting(
        "h-bridge",
        choice("h-bridge", "mosfet", "button", "finger", "none"),
        "h-bridge runs both ways and mosfet only forward. button presses the toy's own by wire, "
        "finger by a servo, and none leaves it to people.",
    )
    pigpio_port: int = setting(8888, whole(1, 65535), "Where pigpiod listens on 127.0.0.1.")
    serial_port: str = setting(
        "",
        text('a path such as "/dev/serial/by-id/...", or ""', r"(/.*)?"),
        "The Arduino's port. Empty finds it by its USB id.",
    )
    warning_ms: int = setting(
        250, whole(0, 2000), "The buzzer's warning before a move that no button asked for."
    )


@dataclass(frozen=True)
class PinsSettings:
    """GPIO numbers. The motor cannot use 2 or 3. With an Arduino, they only say what is fitted."""

    forward: int = setting(23, PIN, "The H-bridge's forward input, the MOSFET or the optocoupler.")
    reverse: int = setting(24, PIN, "The H-bridge's reverse input.")
    enable: int = setting(25, PIN, "The H-bridge's enable input.")
    finger: int = setting(13, PIN, "Finger wiring: the servo on the toy's button.")
    button: int = setting(17, PIN, "The big button, to ground.")
    menu: int | None = setting(None, OPTIONAL_PIN, "A button to ground that opens the menu.")
    servo: int | None = setting(18, OPTIONAL_PIN, "The turntable's servo.")
    sensor: int | None = setting(27, OPTIONAL_PIN, "The beam across the card slot.")
    lid: int | None = setting(22, OPTIONAL_PIN, "A switch to ground that is closed with the lid.")
    buzzer: int | None = setting(16, OPTIONAL_PIN, "An active buzzer or an LED.")
    seats: tuple[int, ...] = setting(
        (5, 6, 12, 13, 20, 21, 26, 4, 7, 8),
        list_of(PIN, MAX_SEATS),
        "The seat buttons, to ground, clockwise from seat 1.",
    )

    def buttons(self) -> dict[int, int]:
        """The pin of each button that is fitted, by the button's number."""
        pins = dict(enumerate((self.button, *self.seats)))
        return pins | {MENU_BUTTON: self.menu} if self.menu else pins


@dataclass(frozen=True)
class MotorSettings:
    """Throwing, and the limits that stop it."""

    card_ms: int = setting(100, whole(30, 1000), "The time that one card takes to feed.")
    stall_ms: int = setting(500, whole(50, 2000), "A run with no card for this long has slipped.")
    retries: int = setting(2, whole(0, 5), "Tries after a slip, before the fault no-cards.")
    pause_ms: int = setting(
        40, whole(30, 500), "The wait between two runs. A motor that pulls back brakes in it."
    )
    reverse_ms: int = setting(50, whole(0, 500), "The run backwards that pulls the next card in.")
    max_run_ms: int = setting(2000, whole(200, LONGEST_RUN_MS), "The longest single run.")
    duty_percent: int = setting(50, whole(5, 75), "The share of the time that the motor may run.")
    duty_burst_s: int = setting(20, whole(4, 60), "How long a fully rested motor may run.")
    press_ms: int = setting(150, whole(20, 500), "Button or finger: how long the press lasts.")
    toy_ms: int = setting(
        1500, whole(200, 5000), "Button or finger: how long the toy may take to throw."
    )


@dataclass(frozen=True)
class FingerSettings:
    """Finger wiring: the servo that presses the toy's button. Calibrating finds up and down."""

    up_us: int = setting(1500, FINGER_PULSE, "The pulse that holds it clear of the button.")
    down_us: int = setting(1700, FINGER_PULSE, "The pulse that presses the button.")
    travel_ms: int = setting(150, whole(50, 500), "The time that it takes between the two.")


@dataclass(frozen=True)
class InputsSettings:
    """The filters that tell a press or a card from electrical noise."""

    debounce_ms: int = setting(5, whole(1, 10), "A button or the lid must be steady this long.")
    rearm_ms: int = setting(
        400, whole(0, 3000), "A button must have been left alone this long to count again."
    )
    sensor_steady_ms: int = setting(
        2, whole(1, 10), "The beam must be steady this long, or a twelfth of card_ms if less."
    )
    sensor_blocked: str = setting(
        "low", choice("low", "high"), "The sensor's level while a card breaks the beam."
    )


@dataclass(frozen=True)
class TurntableSettings:
    """The servo, its gears and the seats. Table angles run clockwise from the servo's one end."""

    pulses: str = setting(
        "hardware",
        choice("hardware", "software"),
        "On lgpio: hardware is kernel PWM. software is too coarse to find most seats.",
    )
    min_pulse_us: int = setting(500, whole(400, 2600), "The pulse at one end of its travel.")
    max_pulse_us: int = setting(2500, whole(400, 2600), "The pulse at the other end.")
    travel_deg: float = setting(270.0, number(45, 1800), "How far the servo turns, end to end.")
    gear_ratio: float = setting(
        1.4, number(0.1, 10), "How many degrees the turntable turns for each degree of the servo."
    )
    speed_deg_s: float = setting(150.0, number(10, 1000), "The servo's top speed under load.")
    reversed: bool = setting(False, FLAG, "True if longer pulses turn the table anticlockwise.")
    ramp_ms: int = setting(150, whole(20, 2000), "The time to reach top speed, and to brake.")
    settle_ms: int = setting(60, whole(20, 2000), "The wait after a move, before a throw.")
    follow: bool = setting(True, FLAG, "Between throws, face the player on turn.", live=True)
    seats: int = setting(4, whole(2, MAX_SEATS), "How many seats there are with no game started.")
    seat_angles_deg: tuple[float, ...] = setting(
        (),
        list_of(number(0, 360), MAX_SEATS),
        "The seats, clockwise. A game with more players than angles is spread evenly.",
        live=True,
        own_command=True,
    )

    @property
    def reach_deg(self) -> float:
        return self.travel_deg * self.gear_ratio

    @property
    def table_speed_deg_s(self) -> float:
        return self.speed_deg_s * self.gear_ratio


@dataclass(frozen=True)
class TableSettings:
    """The words and the language that the games use."""

    drink: str = setting(
        "drink",
        text("a word of up to 20 characters", r".{1,20}"),
        "MadOne's word for what a Shot costs: a sip, a forfeit, a point.",
        live=True,
    )
    language: str = setting(
        ENGLISH, choice(*languages()), "The language for anybody who has not chosen one.", live=True
    )


@dataclass(frozen=True)
class PageSettings:
    """The table page."""

    listen: str = setting(
        "",
        ADDRESS,
        "Empty is the first free port from 8080, on loopback with mock pins and on every "
        "interface with real ones.",
    )
    hosts: tuple[str, ...] = setting(
        (),
        list_of(text("a host name", r"[A-Za-z0-9.-]{1,253}"), 10),
        "Names that phones may use, besides addresses and this computer's own name, alone or "
        "with a router's suffix.",
    )


@dataclass(frozen=True)
class VoiceSettings:
    """The voice. A relative path starts from the settings file's folder."""

    level: str = setting(
        "caller",
        choice(*VOICE_LEVELS),
        "caller calls the game, and quiet says only what needs an answer.",
        live=True,
        own_command=True,
    )
    volume: int = setting(
        80,
        whole(0, 100),
        "How loud it is, within the speaker's own volume.",
        live=True,
        own_command=True,
    )
    device: str = setting(
        "",
        text('a name from `aplay -L`, or ""', r".{0,200}"),
        "The ALSA device. Empty tries USB, Bluetooth and HDMI on a Pi, and default elsewhere.",
    )
    piper: str = setting(
        "",
        text('the path of an .onnx file, or ""', r"(.{1,250}\.onnx)?"),
        "A Piper model, to speak its language in place of espeak-ng.",
    )
    sounds: str = setting(
        "sounds", text("a folder's path", r".{1,250}"), "The folder of your own WAV files."
    )


@dataclass(frozen=True)
class CameraSettings:
    """The camera above the discard pile."""

    source: str = setting(
        "usb",
        text(
            '"usb", "usb:N", a device, "pi", "pi:60hz", "phone", an http:// address or a film',
            r".{1,500}",
        ),
        "Where pictures come from: a USB camera, a Pi camera, or a phone's MJPEG stream. "
        "pi:60hz is a Pi camera where the mains is 60 Hz, as in North America. "
        "phone waits for a phone that offers itself on the page, which can replace any source.",
    )


@dataclass(frozen=True)
class MqttSettings:
    """The MQTT client. A relative path starts from the settings file's folder."""

    broker: str = setting("", SERVER, "The broker, on port 1883 or with TLS 8883. Empty is none.")
    username: str = setting(
        "", text('a name, or ""', r".{0,200}"), "The user name. Empty connects anonymously."
    )
    password_file: str = setting("", _FILE, "A file that holds the password, and nothing else.")
    tls: bool = setting(False, FLAG, "Encrypt, and check the broker's certificate.")
    ca_file: str = setting("", _FILE, "The certificate to trust. Empty trusts the system's.")
    topic: str = setting(
        "launcher",
        text("letters, digits, - and _, with / between levels", _TOPIC),
        "What its topics begin with. Give each Launcher its own.",
    )
    discovery: str = setting(
        "homeassistant",
        text('a topic, or ""', f"({_TOPIC})?"),
        "Home Assistant's discovery prefix. Empty announces nothing.",
    )
    commands: bool = setting(False, FLAG, "Take commands from whoever may publish to the broker.")

    @property
    def address(self) -> tuple[str, int]:
        return split_server(self.broker, 8883 if self.tls else 1883)


@dataclass(frozen=True)
class SimSettings:
    """The faults that the simulated Launcher should imitate."""

    seed: int = setting(
        0, whole(0, 2**31), "The seed for the faults and the odds. 0 picks a new one."
    )
    slip_chance: float = setting(0.0, CHANCE, "The chance that the roller slips on a card.")
    extra_chance: float = setting(
        0.0, CHANCE, "The chance that one more card flies as the motor stops."
    )
    bounce_chance: float = setting(0.0, CHANCE, "The chance that a button bounces.")
    noise_chance: float = setting(0.0, CHANCE, "The chance of a glitch on the sensor with a card.")
    button_us: int = setting(
        0,
        whole(0, MOST_FINGER_US),
        "The finger's pulse that clicks the button. With 0, it is worked out from [finger].",
    )


@dataclass(frozen=True)
class Settings:
    """All of the settings. Each field is one section of the file."""

    machine: MachineSettings = field(default_factory=MachineSettings)
    pins: PinsSettings = field(default_factory=PinsSettings)
    motor: MotorSettings = field(default_factory=MotorSettings)
    finger: FingerSettings = field(default_factory=FingerSettings)
    inputs: InputsSettings = field(default_factory=InputsSettings)
    turntable: TurntableSettings = field(default_factory=TurntableSettings)
    table: TableSettings = field(default_factory=TableSettings)
    page: PageSettings = field(default_factory=PageSettings)
    voice: VoiceSettings = field(default_factory=VoiceSettings)
    camera: CameraSettings = field(default_factory=CameraSettings)
    mqtt: MqttSettings = field(default_factory=MqttSettings)
    sim: SimSettings = field(default_factory=SimSettings)
    odds: str | Weights = "usual"  # This is a preset's name, or the owner's own table.

    @property
    def has_h_bridge(self) -> bool:
        return self.machine.wiring == "h-bridge"

    @property
    def has_finger(self) -> bool:
        return self.machine.wiring == "finger"

    @property
    def has_wires(self) -> bool:
        return self.machine.wiring != "none"

    @property
    def toy_picks_count(self) -> bool:
        return self.machine.wiring in ("button", "finger", "none")

    @property
    def draws_by_hand(self) -> bool:
        """Whether people are told to take a deal, or any other exact number, from the deck."""
        return self.machine.wiring in ("finger", "none")

    @property
    def can_deal(self) -> bool:
        return self.draws_by_hand or not self.toy_picks_count

    @property
    def counts_cards(self) -> bool:
        """Whether thrown cards can be counted, either by the sensor or by timing the motor."""
        return self.pins.sensor is not None or not self.toy_picks_count

    @property
    def toy_press_ms(self) -> int:
        """How long a press of the toy's button lasts, including any finger's travel."""
        return self.motor.press_ms + (self.finger.travel_ms if self.has_finger else 0)

    @property
    def buzzer_warning_ms(self) -> int:
        return self.machine.warning_ms if self.pins.buzzer else 0

    @property
    def most_cards_in_a_hit(self) -> int:
        return most_cards_in_a_hit(self.odds)

    @property
    def deadman_pin(self) -> int:
        """The dead man's switch: the one pin that the motor cannot run without."""
        if self.has_finger:
            return self.pins.finger
        return self.pins.enable if self.has_h_bridge else self.pins.forward

    @property
    def motor_pins(self) -> list[int]:
        """The pins to drive low to stop the motor, `deadman_pin` first. A finger has none."""
        if self.has_finger or not self.has_wires:
            return []
        directions = [self.pins.forward, self.pins.reverse] if self.has_h_bridge else []
        return [self.deadman_pin, *directions]

    def pins_in_use(self) -> list[tuple[str, int]]:
        """Each pin that this build uses, with its key."""
        if not self.has_wires:
            return []
        unused = {"seats", "forward" if self.has_finger else "finger"}
        unused |= set() if self.has_h_bridge else {"reverse", "enable"}
        single = [(k, pin) for k, pin in vars(self.pins).items() if pin and k not in unused]
        return [*single, *(("seats", pin) for pin in self.pins.seats)]

    def unwired(self) -> "Settings":
        """The same settings, for a table with no wires to the toy."""
        return replace(self, machine=MachineSettings(wiring="none"), pins=usual_pins("none"))


def usual_pins(wiring: str) -> PinsSettings:
    """What a build has fitted, unless [pins] says otherwise."""
    bare = PinsSettings(servo=None, sensor=None, lid=None, buzzer=None, seats=())
    return bare if wiring in ("finger", "none") else PinsSettings()
