"""Limits on what people and programs may ask for. Each is above what a real table needs."""

FULL_TRAY_CARDS = 120
MAX_SIM_TRAY_CARDS = 10_000
MAX_WAIT_S = 3600
MAX_LINE_CHARS = 2000
MAX_SCRIPT_BYTES = 8 * 1024 * 1024
MAX_CONFIG_BYTES = 256 * 1024
MAX_CALIBRATED_CONFIG_BYTES = 32 * 1024
MAX_CALIBRATED_CONFIG_LINES = 1000
MAX_CONFIG_DEPTH = 8
MAX_DECK_BYTES = 16 * 2**20
DECK_FORMAT = 1  # Taught decks are written in this format. A later one cannot be read.
MAX_WAITING_COMMANDS = 64
MAX_WAITS = 32
MAX_SEATS = 10
MENU_BUTTON = MAX_SEATS + 1  # The big button is number 0, and the seats follow it.
MAX_SAID_CHARS = 200
MAX_OPTIONS = 12
MAX_COUNTED = 9999
MAX_QUESTION_WAIT_S = 120
MAX_QUESTION_OPEN_S = 180
MAX_SIM_HOLD_S = 60
OWN_ODDS = "own"  # This name selects the odds in the settings file.
VOICE_LEVELS = ("off", "quiet", "caller")
DEFAULT_PORT = 8080  # The page is served on this port unless the settings name another.
