"""The card to print and keep in the box, whose QR codes take a phone to the page."""

from html import escape
from pathlib import Path

import segno
from segno.helpers import make_wifi_data

from launcher.appliance.address import ip_address_in, with_host, with_local_name
from launcher.appliance.hotspot import HOTSPOT_IP, Hotspot
from rules.wording import Message, Translator

_TITLE = "<title>Launcher</title>"
_STYLE = """
body { font: 11pt/1.35 system-ui, sans-serif; color: #000; background: #fff; margin: 0 }
main { max-width: 160mm; margin: 5mm auto; padding: 6mm; border: 1px dashed #777 }
h1 { margin: 0 0 2mm; font-size: 20pt }
h2 { margin: 0 0 1mm; font-size: 13pt }
p { margin: 1mm 0 }
section { display: flex; flex-wrap: wrap; gap: 0 5mm; align-items: center; break-inside: avoid }
section + section { border-top: 1px solid #bbb }
section div { flex: 1 1 60mm }
img { width: 42mm; height: 42mm }
section:first-of-type img { width: 58mm; height: 58mm }
code { font-size: 10.5pt; overflow-wrap: anywhere }
"""


def is_card(path: Path) -> bool:
    """Whether the file is an earlier card or is empty, so that overwriting it loses nothing."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(300)
    return not start or f"{_TITLE}<style>".encode() in start


def card_html(address: str, translator: Translator, hotspot: Hotspot | None) -> str:
    """The card as one self-contained HTML page. It holds the token and the hotspot's password.

    `address` is the page's URL, with an IP address and the token. The card's style is inline, so
    the page's content security policy allows it only as an attachment.
    """

    def say(message: Message) -> str:
        return escape(translator.say(message))

    def section(code: str, heading: Message, *paragraphs: str) -> str:
        picture = segno.make(code, error="m", micro=False).svg_data_uri(omitsize=True, light="#fff")
        text = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
        return (
            f'<section><img src="{escape(picture)}" alt="{say(Message("printed.code"))}">'
            f"<div><h2>{say(heading)}</h2>{text}</div></section>"
        )

    def link(target: str, heading: Message, how: Message) -> str:
        return section(target, heading, say(how), f"<code>{escape(target)}</code>")

    by_name = with_local_name(address) or address
    sections = [link(by_name, Message("printed.scan"), Message("printed.how"))]
    if ip_address_in(address) not in (None, HOTSPOT_IP):
        sections.append(link(address, Message("printed.number"), Message("printed.number.how")))
    if hotspot:
        on_hotspot = with_host(address, HOTSPOT_IP)
        sections += [
            section(
                make_wifi_data(hotspot.name, hotspot.password, "WPA"),
                Message("printed.away"),
                say(Message("printed.away.how")),
                f"{say(Message('printed.wifi'))} <code>{escape(hotspot.name)}</code>",
                f"{say(Message('printed.password'))} <code>{escape(hotspot.password)}</code>",
            ),
            link(on_hotspot, Message("printed.then"), Message("printed.then.how")),
        ]
    return (
        f'<!doctype html>\n<html lang="{translator.language}"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"{_TITLE}<style>{_STYLE}</style>\n"
        f"<main><h1>Launcher</h1>{''.join(sections)}</main></html>\n"
    )
