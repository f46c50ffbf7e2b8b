"""Debian's 6.12 kernel, the series that Raspberry Pi OS runs, and the module for a Pi's pins."""

import re
import shutil

from tests.e2e.vm.harness.host import INSIDE, HostError, cached, run

# Most of the kernel's bulk, and none of it is in the guest.
_UNUSED = ("gpu", "infiniband", "scsi", "net/ethernet", "iio", "staging", "comedi", "media/pci")


def kernel():
    """The unpacked image and headers. Old versions leave the archive, so none is pinned."""
    return cached("kernel", _UNUSED, _unpack)


def kernel_version():
    return next((kernel() / "lib/modules").iterdir()).name


def pins_module():
    return cached("module", [kernel().name, INSIDE / "pi_pins.c"], _compile) / "pi_pins.ko"


def _unpack(folder):
    depends = run("apt-cache", "depends", "^linux-headers-6.12-amd64$")
    if not (found := re.search(r"Depends: linux-headers-(\S+)-amd64", depends)):
        raise HostError("apt has no linux-headers-6.12-amd64: it needs Debian's security archive")
    series = found[1]
    parts = ("image-{}-amd64", "headers-{}-amd64", "headers-{}-common", "kbuild-{}")
    run("apt-get", "download", *(f"linux-{part.format(series)}" for part in parts), cwd=folder)
    for package in folder.glob("*.deb"):
        run("dpkg-deb", "--extract", package, folder)
        package.unlink()
    for unused in _UNUSED:
        shutil.rmtree(folder / f"lib/modules/{series}-amd64/kernel/drivers/{unused}")
    run("depmod", "--basedir", folder, f"{series}-amd64")
    headers = folder / f"usr/src/linux-headers-{series}-amd64"
    makefile = headers / "Makefile"
    makefile.write_text(makefile.read_text().replace("/usr/src", f"{folder}/usr/src"))
    (headers / "vmlinux").unlink()  # with it, a module's build would need pahole


def _compile(folder):
    shutil.copy(INSIDE / "pi_pins.c", folder)
    (folder / "Kbuild").write_text("obj-m := pi_pins.o\nccflags-y := -Werror\n")
    run("make", "-C", kernel() / f"usr/src/linux-headers-{kernel_version()}", f"M={folder}")
