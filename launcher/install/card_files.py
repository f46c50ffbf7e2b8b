"""The files that `prepare-card` leaves on a card's boot partition, and where the Pi sees them."""

BOOT = "/boot/firmware"
STATUS = "launcher-status.txt"
# This folder holds a wheel and the three files below. It is removed once Launcher is installed.
FOLDER = "launcher-install"
SCRIPT, OPTIONS, TOKEN = f"{FOLDER}/start.sh", f"{FOLDER}/options.json", f"{FOLDER}/token"
