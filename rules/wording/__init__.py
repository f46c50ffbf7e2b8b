"""Words at the edge: a `Message` is data, and a `Translator` says it in one language."""

from rules.wording.catalogue import ENGLISH, find_language, languages
from rules.wording.messages import Message, Translator, WordList, Words

__all__ = ["ENGLISH", "Message", "Translator", "WordList", "Words", "find_language", "languages"]
