"""`make vm-test`. Each test gets its own guest, restored from a snapshot, and may break it."""

import os
import shutil
import uuid
from contextlib import closing, contextmanager

import pytest

from tests.e2e.vm.harness import stages
from tests.e2e.vm.harness.guest import Guest
from tests.e2e.vm.harness.host import HostError, check_host


def pytest_addoption(parser):
    parser.addoption(
        "--kept",
        action="store_true",
        help="Do not install again: copy the changed code over the last installed guest's.",
    )


def pytest_configure(config):
    config.addinivalue_line("markers", "lengthy: starts early, so that two guests end together")
    try:
        check_host()
    except HostError as error:
        raise pytest.UsageError(str(error)) from None


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: not item.get_closest_marker("lengthy"))


@contextmanager
def plain_host_errors():
    try:
        yield
    except HostError as error:
        raise pytest.fail.Exception(str(error), pytrace=False) from None


@pytest.fixture(scope="session")
def installed(request, tmp_path_factory):
    """The folder of a frozen guest, rebooted after an install with `--camera --hotspot`."""
    with plain_host_errors():
        if request.config.getoption("--kept"):
            return stages.catch_up(tmp_path_factory.mktemp("kept"), stages.last_installed())
        return stages.install(os.environ.get("PYTEST_XDIST_TESTRUNUID") or uuid.uuid4().hex)


@contextmanager
def thawed(request, folder, frozen):
    failures = request.session.testsfailed
    folder.mkdir()
    with closing(Guest(folder, frozen)) as guest:
        yield guest
        if request.session.testsfailed > failures and guest.machine.is_on:
            print(guest.run("timeout 20 journalctl -b -n 50", check=False).stdout)
    shutil.rmtree(folder)


@pytest.fixture
def guest(request, tmp_path, installed):
    """Booted, with Launcher installed and the daemon running. The voice and camera are off."""
    with thawed(request, tmp_path / "guest", installed) as guest:
        yield guest


@pytest.fixture
def first_release_guest(request, tmp_path):
    """Booted, with the first release installed by its own installer, and running."""
    with plain_host_errors():
        frozen = stages.first_release()
    with thawed(request, tmp_path / "first-release", frozen) as guest:
        yield guest


@pytest.fixture
def blank_guest(request, tmp_path):
    """Booted, with nothing of Launcher's."""
    with plain_host_errors():
        frozen = stages.blank()
    with thawed(request, tmp_path / "blank", frozen) as guest:
        yield guest


@pytest.fixture
def radios(guest):
    """Two Wi-Fi radios within reach of each other, which are there after a reboot too."""
    guest.run("echo mac80211_hwsim >/etc/modules-load.d/radios.conf; modprobe mac80211_hwsim")
    guest.wait_until("test -e /sys/class/net/wlan1")
    return "wlan0", "wlan1"
