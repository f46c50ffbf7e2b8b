"""The voice's words: the `voice.` entries of the catalogues."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, product

from rules.wording import Message, Translator, Words
from rules.wording.catalogue import catalogue
from rules.wording.wording import PARAMETER

# The most pressing first. The others are said as the catalogue has them.
_TO_PREPARE = ("voice.", "fault.", "ask.", "menu")
_USUAL_COUNTS = (2, 1)


class Script:
    """Lines in one language. `voice.NAME` takes turns with any `voice.NAME.2`, `.3` and so on."""

    def __init__(self, language: str) -> None:
        self.wording = Translator(language, shell=False)
        self._times_said: Counter[str] = Counter()

    def say(self, name: str, /, **params: Words) -> str:
        variants = self._variants(f"voice.{name}")
        chosen = variants[self._times_said[name] % len(variants)]
        self._times_said[name] += 1
        return self.wording.say(Message(chosen, **params))

    def without_held_count(self, advice: str) -> str:
        """A fault's advice, with the same short ending whatever is held."""
        amounts = [Message("cards", count=int(number)) for number in re.findall(r"\d+", advice)]
        amounts.append(Message("advice.secret", amount=""))
        for amount, ending in product(amounts, ("held", "held.stopped")):
            tells = self.wording.say(Message(f"advice.{ending}", trouble="", amount=amount))
            if advice.endswith(tells):
                return f"{advice.removesuffix(tells)} {self.say(ending)}"
        return advice

    def likely_texts(self, players: Sequence[str], call_word: str) -> Iterator[str]:
        """What a game among these players will probably need said."""
        texts = catalogue(self.wording.language).texts
        choices: dict[str, Sequence[Words]] = {
            "player": players,
            "count": _USUAL_COUNTS,
            "word": (call_word,),
            "color": [Message(key) for key in texts if re.fullmatch(r"color\.\w+", key)],
            "face": [Message(key) for key in texts if re.fullmatch(r"face\.\D[^.]*", key)],
            "direction": (Message("side.left"), Message("side.right")),
            "question": ("",),
            "option": [Message(key) for key in texts if _is_option(key, texts[key])],
        }
        for start, (key, text) in product(_TO_PREPARE, texts.items()):
            if key.startswith(start) and not _is_option(key, text):
                names = {name for name, _ in PARAMETER.findall("".join(text))}
                names |= {"count"} if isinstance(text, list) else set()
                for values in product(*(choices.get(name, ()) for name in names)):
                    yield self.wording.say(Message(key, **dict(zip(names, values, strict=True))))

    def _variants(self, key: str) -> list[str]:
        variants = [key]
        for number in count(2):
            if not self.wording.knows(f"{key}.{number}"):
                break
            variants.append(f"{key}.{number}")
        return variants


def _is_option(key: str, text: str | list[str]) -> bool:
    """One of the things that the buttons' menu offers, which is no sentence by itself."""
    return key.startswith("menu.") and re.fullmatch(r"[^{]*\w", str(text)) is not None
