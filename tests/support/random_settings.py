"""Settings files drawn from the whole of every range."""

import json
import re
from dataclasses import fields

from launcher.config.settings import Settings


def draw_value(chance, allowed):
    """A random value that fits the description `allowed`. The ends of a range come up often."""
    if found := re.fullmatch(r"a list of up to (\d+), each (.*)", allowed):
        return sorted(
            {draw_value(chance, found[2]) for _ in range(chance.randint(0, int(found[1])))}
        )
    if found := re.fullmatch(r"a (whole )?number from (\S+) to (\S+)", allowed):
        low, high = float(found[2]), float(found[3])
        value = chance.choice([low, high, low + (high - low) * chance.random() ** 2])
        return round(value) if found[1] else value
    if allowed == "true or false":
        return chance.random() < 0.5
    assert allowed.startswith("one of "), f"Teach draw_value to draw {allowed}"
    return chance.choice(re.findall(r'"(.*?)"', allowed))


def draw_section(chance, section):
    values = {
        f"{section}.{field.name}": draw_value(chance, field.metadata["kind"].allowed)
        for field in fields(getattr(Settings(), section))
    }
    if section == "sim":
        values["sim.seed"] = 1 + chance.randrange(1000)  # A seed of 0 would not be repeatable.
    return "".join(f"{key} = {json.dumps(value)}\n" for key, value in values.items())
