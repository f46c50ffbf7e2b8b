"""Words at the edge: a `Message` is data, and a `Translator` says it in one language."""

from rules.wording.catalogue import ENGLISH, find_language, languages
from rules.wording.message import Listed, Message, Words
from rules.wording.wording import Translator

__all__ = ["ENGLISH", "Listed", "Message", "Translator", "Words", "find_language", "languages"]
