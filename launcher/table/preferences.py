"""`sound` and `settings`: from what was typed to the table's choices, and the news of them."""

from launcher.commands.types import ChangeSettings, SetSound
from launcher.config.overrides import SettingsOverrides, name_of_odds
from launcher.table.events import SettingsSet, SoundSet
from rules.refusal import refusal
from rules.wording import Listed, find_language, languages


def set_sound(choices: SettingsOverrides, sound: SetSound) -> SoundSet:
    choices.choose({"voice.level": sound.level, "voice.volume": sound.volume})
    return SoundSet(choices.settings.voice.level, choices.settings.voice.volume)


def change_settings(choices: SettingsOverrides, change: ChangeSettings) -> SettingsSet:
    """Raises `Refusal`, having changed nothing."""
    language = None
    if change.language is not None and not (language := find_language([change.language])):
        raise refusal("usage.language", text=change.language[:40], choices=Listed(languages()))
    if change.odds and choices.settings.toy_picks_count:
        raise refusal("not-exact.odds")
    try:
        choices.choose(
            {
                "table.language": language,
                "odds": change.odds,
                "turntable.follow": None if change.follow is None else change.follow == "on",
                "table.drink": change.drink,
            }
        )
    except ValueError:  # the rest have been checked
        raise refusal("usage.drink") from None
    now = choices.settings
    return SettingsSet(now.table.language, name_of_odds(now), now.turntable.follow, now.table.drink)
