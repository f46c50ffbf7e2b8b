"""The settings of the recommended build, as its first run writes them for four seats."""

from launcher.admin.builds import Choice

_PINS = Choice("recommended", ("turntable", "menu"), seats=4).pins()
RECOMMENDED_BUILD = f"""
machine.wiring = "finger"
pins.servo = {_PINS.servo}
pins.menu = {_PINS.menu}
pins.seats = {list(_PINS.seats)}
"""
