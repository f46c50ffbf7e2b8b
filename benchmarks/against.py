"""This tree beside an earlier commit, as one Markdown table. `python -m benchmarks.against REV`.

A computer's speed drifts by more than most changes move it, so the two are measured in turn.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import click

from benchmarks import one_round

HERE = Path(__file__).parent.parent


def unpack(revision: str, folder: Path) -> None:
    archive = subprocess.run(["git", "archive", revision], cwd=HERE, capture_output=True)
    if archive.returncode:
        raise click.ClickException(archive.stderr.decode().strip())
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)


def python_in(tree: Path, *arguments: str) -> bytes:
    return subprocess.check_output(
        [sys.executable, "-P", *arguments], cwd=tree, env=os.environ | {"PYTHONPATH": str(tree)}
    )


def prepare(tree: Path) -> None:
    """As an install does."""
    python_in(tree, "-m", "compileall", "-q", "launcher", "rules")
    if (tree / "rules/wording/__main__.py").exists():
        python_in(tree, "-m", "rules.wording")


def rows(group: str, earlier: Path, rounds: int) -> Iterator[str]:
    figures: dict[str, dict[Path, list[float]]] = defaultdict(lambda: defaultdict(list))
    for number in range(rounds):
        for tree in (HERE, earlier) if number % 2 else (earlier, HERE):
            for name, value in json.loads(python_in(tree, one_round.__file__, group)).items():
                figures[name][tree].append(value)
    for name, by_tree in figures.items():
        now, then = statistics.median(by_tree[HERE]), statistics.median(by_tree[earlier])
        worse = sum(a > b for a, b in zip(by_tree[HERE], by_tree[earlier], strict=True))
        ratio = f"{now / then:.2f}" if then else ""
        yield f"| {name} | {now:.3g} | {then:.3g} | {ratio} | {worse} of {rounds} |"


@click.command()
@click.argument("revision")
@click.argument("groups", nargs=-1, type=click.Choice(list(one_round.GROUPS)))
@click.option("--rounds", default=8, type=click.IntRange(1), show_default=True)
def main(revision: str, groups: tuple[str, ...], rounds: int) -> None:
    """Measure these GROUPS, or all of them, here and at REVISION. Less is better in every row."""
    with (
        tempfile.TemporaryDirectory() as earlier,
        tempfile.TemporaryDirectory() as scratch,
        tempfile.TemporaryDirectory(dir="/dev/shm") as in_ram,
    ):
        os.environ.update(TMPDIR=scratch, LAUNCHER_HOME=scratch, RUNTIME_DIRECTORY=in_ram)
        unpack(revision, Path(earlier))
        for tree in (HERE, Path(earlier)):
            prepare(tree)
        print(f"| Measure | Now | At {revision} | Ratio | Rounds worse |\n|---|---|---|---|---|")
        for group in groups or one_round.GROUPS:
            for line in rows(group, Path(earlier), rounds):
                print(line, flush=True)


if __name__ == "__main__":
    main()
