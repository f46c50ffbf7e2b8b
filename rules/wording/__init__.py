"""Messages and their translation. A `Message` is data, and a `Translator` turns it into text.

Every shell command imports this package, so it must stay quick to import.
"""

from rules.wording.catalogue import ENGLISH, find_language, languages
from rules.wording.messages import Message, Translator, WordList, Words

__all__ = ["ENGLISH", "Message", "Translator", "WordList", "Words", "find_language", "languages"]
