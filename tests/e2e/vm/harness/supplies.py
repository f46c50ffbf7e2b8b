"""A read-only disk that stands in for the network: a folder of wheels, and an apt repository."""

import shutil
import tomllib
import zipfile
from pathlib import Path

from tests.e2e.vm.harness.host import CHECKOUT, FOR_THE_GUEST, PIP, cached, run

_COMPILER = Path(__file__).with_name("compile_wheels.py")
_CONTROL = """\
Package: python3-lgpio
Version: {version}
Architecture: amd64
Maintainer: nobody <nobody@localhost>
Depends: python3
Description: PyPI's lgpio, under the name that Raspberry Pi OS gives it
"""


def supplies():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())
    wanted = [*project["build-system"]["requires"], *project["project"]["dependencies"]]
    inputs = [wanted, _CONTROL, _COMPILER]
    return cached("supplies", inputs, lambda folder: _make(folder, wanted)) / "disk.img"


def _make(folder, wanted):
    tree, scratch = folder / "tree", folder / "scratch"
    scratch.mkdir()
    run(*PIP, "download", *FOR_THE_GUEST, "--dest", tree / "wheels", *wanted)
    _make_repository(tree / "debs", scratch)
    run("apt-get", "download", "python3-pip-whl", "python3-setuptools-whl", cwd=scratch)
    for package in scratch.glob("*.deb"):
        run("dpkg-deb", "--extract", package, scratch)
    wheels = [*tree.glob("wheels/*.whl"), *scratch.glob("usr/share/python-wheels/*.whl")]
    run("/usr/bin/python3", "-I", _COMPILER, tree / "bytecode", *wheels)
    run("chmod", "-R", "u=rwX,go=rX", tree)
    run("mke2fs", "-q", "-t", "ext4", "-O", "^has_journal", "-d", tree, folder / "disk.img", "256M")
    shutil.rmtree(tree)
    shutil.rmtree(scratch)


def _make_repository(repository, scratch):
    run(*PIP, "download", *FOR_THE_GUEST, "--dest", scratch, "lgpio>=0.2")
    lgpio, package = next(scratch.glob("lgpio-*.whl")), scratch / "package"
    with zipfile.ZipFile(lgpio) as wheel:
        wheel.extractall(package / "usr/lib/python3/dist-packages")
    run("/usr/bin/python3", "-m", "compileall", "-q", "--invalidation-mode=checked-hash", package)
    (package / "DEBIAN").mkdir()
    (package / "DEBIAN/control").write_text(_CONTROL.format(version=lgpio.name.split("-")[1]))
    run("chmod", "-R", "u=rwX,go=rX", package)
    repository.mkdir()
    run("dpkg-deb", "--root-owner-group", "--build", package, repository)
    (repository / "Packages").write_text(run("dpkg-scanpackages", ".", cwd=repository))
