"""What a Pi needs to work with no keyboard: its name, hotspot, printed card and power-off."""
