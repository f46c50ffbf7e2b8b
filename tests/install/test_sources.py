"""Where the page's updates come from."""

import subprocess

import pytest

from launcher.install.sources import update_url_for
from tests.support.tools import require_tool


@pytest.mark.parametrize(
    ("source", "url"),
    [
        ("git+https://example.org/l.git@main", "https://example.org/l.git@main"),
        ("git+https://ana:secret@example.org/l.git", "https://example.org/l.git"),
        ("git+http://example.org/l.git", None),
        ("git+ssh://git@example.org/l.git", None),
        ("git+file:///home/ana/launcher", None),
        ("/home/ana/launcher-1.0-py3-none-any.whl", None),
    ],
)
def test_updates_come_only_over_https_and_no_password_is_stored(source, url):
    assert update_url_for(source) == url


@pytest.mark.slow
def test_a_checkouts_updates_come_from_where_it_was_cloned(tmp_path):
    git = [require_tool("git", "git"), "-C", tmp_path]
    subprocess.run([*git, "init", "--quiet"], check=True)
    assert update_url_for(str(tmp_path)) is None

    subprocess.run([*git, "remote", "add", "origin", "https://example.org/l.git"], check=True)

    assert update_url_for(str(tmp_path)) == "https://example.org/l.git"
