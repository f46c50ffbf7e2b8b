"""Which pins drive the motor."""

from launcher.config.settings import Settings


def deadman_pin(settings: Settings) -> int:
    """The one pin without which the motor cannot run."""
    if settings.has_finger:
        return settings.pins.finger
    return settings.pins.enable if settings.has_h_bridge else settings.pins.forward


def motor_pins(settings: Settings) -> list[int]:
    """Those that are safe when low, as a finger's is not. The deadman's comes first."""
    if settings.has_finger or not settings.has_wires:
        return []
    directions = [settings.pins.forward, settings.pins.reverse] if settings.has_h_bridge else []
    return [deadman_pin(settings), *directions]
