"""The manual's examples run, its links lead somewhere, and its references match the code."""

import re
import shlex

import click
import pytest

from docs.generate import regenerated
from launcher.cli.group import launcher
from launcher.cli.main import options_first
from launcher.config.reader import parse_settings
from launcher.config.settings import Settings
from launcher.machine.rig import Fault
from tests.support.manual import CAMERA_PAGE, PAGES, ROOT, examples, read

EVERY_PAGE = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


@examples("launcher")
def test_a_game_in_the_manual_can_be_played(table, example):
    assert not table.run(*example.splitlines())["unfinished"]


@examples("toml")
def test_settings_in_the_manual_are_valid(example):
    assert isinstance(parse_settings(example, "the manual"), Settings)


@examples("python", [page for page in PAGES if page != CAMERA_PAGE])
def test_python_in_the_manual_runs(example):
    assert "assert " in example
    exec(example, {})


def test_shell_commands_in_the_manual_parse():
    lines = [
        line
        for page in PAGES
        for line in re.findall(
            r"^ *(?:sudo |\$ )?(?:\S*bin/)?launcher ([^|>\n]*)", read(page), re.M
        )
    ]
    assert len(lines) > 10
    for line in lines:
        words, command = options_first(shlex.split(line, comments=True)), launcher
        while isinstance(command, click.Group):
            context = click.Context(command)
            words = command.make_parser(context).parse_args(words)[1]
            if not words and command.invoke_without_command:
                break
            _, command, words = command.resolve_command(context, words)
        assert command.make_parser(click.Context(command)).parse_args(words)[1] == [], line


@EVERY_PAGE
def test_generated_tables_are_current(page):
    assert read(page) == regenerated(read(page)), "run `make docs`"


@EVERY_PAGE
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", read(page)):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", read(linked).lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


@EVERY_PAGE
def test_settings_that_are_named_exist(page):
    sections = vars(Settings())
    for section, key in re.findall(rf"`({'|'.join(sections)})\.(\w+)", read(page)):
        assert key in ("py", "c", "h", "md") or hasattr(sections[section], key), f"{section}.{key}"


def test_the_api_page_names_every_route_and_field(table):
    result = table.run("new extreme Ana Ben")
    named = set(re.findall(r"[\w/.]+", " ".join(re.findall(r"`(.*?)`", read("docs/api.md")))))
    routes = re.findall(r'Route\("(/api/[^"]*)"', read("launcher/server/api.py"))
    assert {*result, *result["state"], *result["state"]["sim"], *routes} <= named


def test_every_fault_has_a_cure():
    assert set(re.findall(r"^\| `(.*?)` \|", read("docs/troubleshooting.md"), re.M)) == set(Fault)


def test_every_ruling_has_a_test_that_names_it():
    tests = "".join(map(read, ROOT.glob("tests/table/test_rulings_*.py")))
    rulings = re.findall(r"^(\d+)\. ", read("docs/rulings.md"), re.MULTILINE)
    assert set(rulings) == set(re.findall(r"def test_ruling_(\d+)_", tests))
