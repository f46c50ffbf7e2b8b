"""Putting Launcher on a new SD card from a laptop, and installing it at the Pi's first boot."""
