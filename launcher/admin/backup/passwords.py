"""Keeping the password of a camera's address out of a backup. No other setting holds a secret."""

import re

_SECRET_PARAMETER = re.compile(
    r"""(?i)([?&][\w-]*(?:pass|pwd|pw\b|token|key|secret|auth)[\w-]*=)[^&\s"']+"""
)
_LOGIN = re.compile(
    r"""(?: (?<=://) | (?: ^ | (?<=["']) ) (?=[\w.-]+:(?!//)) )  # after a scheme, or with none
        .* (?: @ | \\u0040 )
    """,
    re.VERBOSE,
)


def without_passwords(text: str) -> str:
    """Any text, with the login and the secret parameters taken out of each address in it.

    A password may hold any character, so a login is taken to end at its line's last @.
    """
    return _SECRET_PARAMETER.sub(r"\1", _LOGIN.sub("", text))
