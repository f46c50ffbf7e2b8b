"""The manual's examples run, its links lead somewhere, and its references match the code."""

import re
import shlex
import tomllib

import click
import pytest

from docs.generate import regenerated
from launcher.cli.group import launcher
from launcher.cli.main import options_first
from launcher.config.reader import parse_settings
from launcher.config.settings import Settings
from launcher.machine.rig import Fault
from tests.support.manual import CAMERA_PAGE, PAGES, ROOT, examples, read

GUIDE = "docs/contributing.md"
SOURCES = [*ROOT.glob("launcher/**/*.py"), *ROOT.glob("rules/**/*.py")]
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
    named = set(
        re.findall(r"\w[\w/.]*|/[\w/.-]*", " ".join(re.findall(r"`(.*?)`", read("docs/api.md"))))
    )
    routes = re.findall(r'Route\("(/api/[^"]*)"', "".join(map(read, SOURCES)))
    routes = [route for route in routes if not route.startswith(("/api/journal/", "/api/setup/"))]
    assert len(routes) > 10
    assert {*result, *result["state"], *result["state"]["sim"], *routes} <= named


def test_every_fault_has_a_cure():
    assert set(re.findall(r"^\| `(.*?)` \|", read("docs/troubleshooting.md"), re.M)) == set(Fault)


def test_every_ruling_has_a_test_that_names_it():
    tests = "".join(map(read, ROOT.glob("tests/**/test_*.py")))
    rulings = re.findall(r"^(\d+)\. ", read("docs/rulings.md"), re.MULTILINE)
    assert set(rulings) == set(re.findall(r"def test_ruling_(\d+)_", tests))


def test_every_event_is_listed():
    declared = re.findall(r'^@event\("(.*?)"', "".join(map(read, SOURCES)), re.MULTILINE)
    listed = re.findall(r"^\| `(.*?)` \|", read("docs/api.md"), re.MULTILINE)
    assert {"hit", "turn"} <= set(declared) <= set(listed)


@EVERY_PAGE
def test_source_paths_exist(page):
    for path in re.findall(r"`((?:launcher|rules|tests|firmware|hardware)/[\w/.-]*)`", read(page)):
        is_mqtt_topic = page.name == "api.md" and path.startswith("launcher/")
        assert is_mqtt_topic or (ROOT / path).exists(), path


def test_the_guide_says_where_names_are_defined():
    """It checks every "`NAME` in `PATH`" and "`NAME` and `NAME` in `PATH`"."""
    places = re.findall(r"((?:`[\w.]+`\s+and\s+)?`[\w.]+`)\s+in\s+`(\S+\.(?:py|js))`", read(GUIDE))
    assert len(places) > 20
    for names, path in places:
        for name in re.findall(r"\w+", " ".join(re.findall(r"`(.*?)`", names))):
            definition = rf"(class|def|function|const) {name}\b|^{name}\b"
            assert re.search(definition, read(path), re.MULTILINE), f"{name} in {path}"


def test_the_guide_mentions_only_names_that_exist():
    prose = re.sub(r"```.*?```", "", read(GUIDE), flags=re.DOTALL)
    names = set(re.findall(r"`(\w+)`", prose)) - {"beep", "hit3"}  # Its examples add these two.
    code = "".join(map(read, [*SOURCES, *ROOT.glob("launcher/**/*.js"), "Makefile"]))
    assert names - set(re.findall(r"\w+", code)) == set()


def test_the_guide_lists_the_layers_in_order():
    contracts = tomllib.loads(read("pyproject.toml"))["tool"]["importlinter"]["contracts"]
    layers = [re.findall(r"\w+", layer) for layer in contracts[0]["layers"]]
    level_of = {name: level for level, names in enumerate(layers) for name in names}
    first_cells = " ".join(re.findall(r"^\| (`launcher/.*?) \|", read(GUIDE), re.MULTILINE))
    listed = re.findall(r"`launcher/(\w+)", first_cells)
    assert listed == sorted(listed, key=level_of.get)
    assert {path.parent.name for path in ROOT.glob("launcher/*/__init__.py")} <= set(listed)
