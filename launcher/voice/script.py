"""The voice's words in one language, and the choice between their variants."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from random import Random

from rules.wording import Message, Translator, Words
from rules.wording.catalogue import catalogue
from rules.wording.messages import PARAMETER

# Messages with these prefixes are synthesised in advance, in this order.
_PREFIXES_TO_PREPARE = ("voice.", "fault.", "ask.", "menu", "remark.")
_USUAL_COUNTS = (2, 1)
_USUAL_RUNS_OF_BLANKS = (3, 4)


class Script:
    """The calls and the remarks of one language. `ID.2`, `ID.3` and so on are variants of `ID`.

    A call, `voice.NAME`, tells people what has happened, so its variants repeat in rotation.
    A remark, `remark.NAME`, is only for fun, so each variant is said once in a round.
    """

    def __init__(self, language: str) -> None:
        self.translator = Translator(language, shell=False)
        self._times_said: Counter[str] = Counter()
        self._remarks_said: set[str] = set()
        self.missed_remarks = False  # Any remark may have been said before this script was made.

    def say(self, name: str, /, **params: Words) -> str:
        """The call, in its next variant."""
        variants = self._variants(f"voice.{name}")
        chosen = variants[self._times_said[name] % len(variants)]
        self._times_said[name] += 1
        return self.translator.say(Message(chosen, **params))

    def has_said(self, name: str) -> bool:
        return self._times_said[name] > 0

    def any_remark(self, name: str, seed: int, /, **params: Words) -> str | None:
        """A variant that has not been said in this round, if one is left.

        Listeners that give the same `seed` choose alike, so a page and the speaker agree.
        """
        unsaid = [key for key in self._variants(f"remark.{name}") if key not in self._remarks_said]
        if not unsaid or self.missed_remarks:
            return None
        self._remarks_said.add(chosen := Random(seed).choice(unsaid))
        return self.translator.say(Message(chosen, **params))

    def nth_remark(
        self, name: str, nth: int, seed: int, *, may_repeat: bool, **params: Words
    ) -> str | None:
        """The `nth` variant in the order that `seed` gives, for a remark that the table counts."""
        variants = self._variants(f"remark.{name}")
        if nth >= len(variants) and not may_repeat:
            return None
        Random(seed).shuffle(variants)
        return self.translator.say(Message(variants[nth % len(variants)], **params))

    def forget_remarks(self) -> None:
        self._remarks_said.clear()
        self.missed_remarks = False

    def without_held_count(self, advice: str) -> str:
        """A fault's advice without the number of cards held, which would reveal a hit's size."""
        amounts = [Message("cards", count=int(number)) for number in re.findall(r"\d+", advice)]
        amounts.append(Message("advice.secret", amount=""))
        for amount, ending in product(amounts, ("held", "held.stopped")):
            with_count = self.translator.say(Message(f"advice.{ending}", trouble="", amount=amount))
            if advice.endswith(with_count):
                return f"{advice.removesuffix(with_count)} {self.say(ending)}"
        return advice

    def likely_texts(self, players: Sequence[str], call_word: str) -> Iterator[str]:
        """The texts that a game among these players will probably need."""
        texts = catalogue(self.translator.language).texts
        choices: dict[str, Sequence[Words]] = {
            "player": players,
            "word": (call_word,),
            "color": [Message(key) for key in texts if re.fullmatch(r"color\.\w+", key)],
            "face": [Message(key) for key in texts if re.fullmatch(r"face\.\D[^.]*", key)],
            "direction": (Message("side.left"), Message("side.right")),
            "question": ("",),
            "option": [Message(key) for key in texts if _is_option(key, texts[key])],
        }
        for start, (key, text) in product(_PREFIXES_TO_PREPARE, texts.items()):
            if key.startswith(start) and not _is_option(key, text):
                choices["count"] = _USUAL_RUNS_OF_BLANKS if start == "remark." else _USUAL_COUNTS
                names = {name for name, _ in PARAMETER.findall("".join(text))}
                names |= {"count"} if isinstance(text, list) else set()
                for values in product(*(choices.get(name, ()) for name in names)):
                    yield self.translator.say(Message(key, **dict(zip(names, values, strict=True))))

    def _variants(self, key: str) -> list[str]:
        variants = [key]
        while self.translator.knows(variant := f"{key}.{len(variants) + 1}"):
            variants.append(variant)
        return variants


def _is_option(key: str, text: str | list[str]) -> bool:
    """Whether the message is an option of the buttons' menu, and so only part of a sentence."""
    return key.startswith("menu.") and re.fullmatch(r"[^{]*\w", str(text)) is not None
