"""Wording the page's HTML files."""

import html
from string import Template

from rules.wording import Message, Translator


class _Page(Template):
    """HTML in which `${page.join.title}` stands for that message."""

    braceidpattern = r"[a-z.-]+"


def worded(source: str, language: str, complaint: Message | str) -> str:
    page = _Page(source)
    words: dict[str, Message | str] = {name: Message(name) for name in page.get_identifiers()}
    words |= {"language": language.replace("_", "-"), "complaint": complaint}
    wording = Translator(language, shell=False)
    return page.substitute({name: html.escape(wording.say(words[name])) for name in words})
