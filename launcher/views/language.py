"""Reading the language that a client asks for."""

from launcher.errors import UsageError
from rules.wording import Message, WordList, find_language, languages

TABLE_LANGUAGE = "table"  # This stands for the language in the setting `table.language`.


def read_language(text: str) -> str:
    if text in languages():
        return text
    if language := find_language(text.split(",")):
        return language
    raise UsageError(Message("error.usage.language", text=text[:40], choices=WordList(languages())))
