"""The guest's SD card before the installer has run: Debian, set up like Raspberry Pi OS Lite."""

import shutil

from tests.e2e.vm.harness.host import FOR_THE_GUEST, PIP, SUITE, cached, debian_sources, run
from tests.e2e.vm.harness.kernel import kernel

OWNER = "pat"
SUPPLIES = "/media/supplies"
_SYSTEM = "systemd systemd-sysv udev dbus kmod sudo procps util-linux iproute2 curl busybox-static"
_NETWORK = (
    "network-manager wpasupplicant dnsmasq-base nftables iw rfkill polkitd "
    "avahi-daemon avahi-utils libnss-mdns"
)
_FOR_THE_CARD = "cloud-init dosfstools"
# The installer asks for these, but dpkg and Python's compiler take minutes in an emulator.
_AHEAD_OF_THE_INSTALLER = "python3 python3-venv python3-cryptography espeak-ng alsa-utils git"
_PYTHON_PACKAGES = ("numpy", "opencv-python-headless", "pillow", "pytest")
# As on a Pi, cloud-init reads the boot partition. It must never look for a cloud's servers.
_CLOUD_INIT = """\
datasource_list: [ NoCloud ]
datasource:
  NoCloud:
    seedfrom: file:///boot/firmware/
network: {config: disabled}
ssh_genkeytypes: []
"""
_FILES = {
    "etc/cloud/cloud.cfg.d/90_dpkg.cfg": _CLOUD_INIT,  # This replaces Debian's list of clouds.
    "etc/cloud/cloud-init.disabled": "",  # The card's test removes this.
    "etc/hostname": "raspberrypi\n",
    "etc/hosts": "127.0.0.1 localhost\n::1 localhost\n127.0.1.1 raspberrypi\n",
    "etc/fstab": f"/dev/vda / ext4 noatime 0 0\n/dev/vdb {SUPPLIES} ext4 ro 0 0\n",
    "etc/machine-id": "5f0c1d2e3a4b4c5d8e6f708192a3b4c5\n",
    "etc/default/locale": "LANG=C.UTF-8\n",
    "etc/sudoers.d/owner": f"{OWNER} ALL=(ALL) NOPASSWD: ALL\n",
    "etc/apt/sources.list": f"deb [trusted=yes] file:{SUPPLIES}/debs ./\n",
    "etc/pip.conf": f"[global]\nno-index = true\nfind-links = {SUPPLIES}/wheels\n",
    "boot/firmware/config.txt": "dtparam=audio=on\ndtoverlay=vc4-kms-v3d\narm_64bit=1\n\n[all]\n",
}
_SETUP = f"""
groupadd --system gpio
useradd --create-home --shell /bin/bash --groups sudo,audio,netdev {OWNER}
systemctl mask getty@.service serial-getty@.service getty-static.service e2scrub_reap.service \
    timers.target NetworkManager-wait-online.service
rm -rf /etc/apt/sources.list.d/* /etc/apt/apt.conf.d/99mmdebstrap
"""
# In one fakeroot, so that the files keep their owners without this being root.
_MAKE_DISK = f"""
mkdir tree && tar -xf root.tar -C tree && cp -r --preserve=timestamps extra/. tree
mkdir -p tree/usr/lib/modules tree{SUPPLIES} && cp -r "$1"/lib/modules/* tree/usr/lib/modules
cp tree/usr/bin/busybox . || cp tree/bin/busybox .
mke2fs -q -t ext4 -E lazy_itable_init=0 -d tree root.img 4G
rm -rf tree extra root.tar
"""


def root():
    """A folder with root.img, and a static busybox from it."""
    packages = f"{_SYSTEM} {_NETWORK} {_FOR_THE_CARD} {_AHEAD_OF_THE_INSTALLER}".split()
    inputs = [kernel().name, packages, _PYTHON_PACKAGES, _FILES, _SETUP, _MAKE_DISK]
    return cached("root", inputs, lambda folder: _make(folder, packages))


def _make(folder, packages):
    run(
        "mmdebstrap",
        "--variant=apt",
        f"--include={','.join(packages)}",
        *(f"--aptopt={option}" for option in _apt_options().splitlines()),
        "--dpkgopt=force-unsafe-io",
        f"--customize-hook=chroot \"$1\" sh -ec '{_SETUP}'",
        SUITE,
        folder / "root.tar",
        *debian_sources(),
    )
    for path, text in _FILES.items():
        (folder / "extra" / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / "extra" / path).write_text(text)
    site = folder / "extra/usr/local/lib/python3.11/dist-packages"
    run(*PIP, "install", *FOR_THE_GUEST, "--no-compile", "--target", site, *_PYTHON_PACKAGES)
    shutil.rmtree(site / "bin")
    run("/usr/bin/python3", "-m", "compileall", "-q", "-x", "/tests/", site)
    run("fakeroot", "sh", "-ec", _MAKE_DISK, "sh", kernel(), cwd=folder, umask=0o022)


def _apt_options():
    """How this computer's apt reaches its archives: proxies, certificates and dates."""
    names = ("http", "https", "Check-Valid-Until", "Check-Date")
    return run("apt-config", "dump", "--no-empty", *(f"Acquire::{name}" for name in names))
