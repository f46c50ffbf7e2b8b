"""Which pins drive the motor."""

from launcher.config.settings import Settings


def deadman_pin(settings: Settings) -> int:
    """The dead man's switch: the one pin that the motor cannot run without."""
    if settings.has_finger:
        return settings.pins.finger
    return settings.pins.enable if settings.has_h_bridge else settings.pins.forward


def motor_pins(settings: Settings) -> list[int]:
    """The pins to drive low to stop the motor, the dead man's switch first. A finger has none."""
    if settings.has_finger or not settings.has_wires:
        return []
    directions = [settings.pins.forward, settings.pins.reverse] if settings.has_h_bridge else []
    return [deadman_pin(settings), *directions]
