"""Running qemu: starting and killing it, its disk image, and snapshots to start from."""

import functools
import json
import os
import shlex
import socket
import subprocess
from contextlib import suppress

from tests.e2e.vm.harness.host import HostError, run
from tests.e2e.vm.harness.initramfs import initramfs
from tests.e2e.vm.harness.kernel import kernel, kernel_version
from tests.e2e.vm.harness.supplies import supplies

_ENDS_WITH_US = ("setpriv", "--pdeathsig=KILL")
_KVM = "-accel kvm -cpu host -smp 2"
# The emulator's clock counts a nanosecond for each instruction, so a busy host slows the tests but
# trips none of the guest's timeouts. lgpio's wheel dies on qemu's default processor.
_EMULATOR = "-accel tcg -icount shift=0 -cpu max,svm=off,la57=off,erms=off,fsrm=off -rtc clock=vm"
_BOX = "-machine q35,sata=off,smbus=off -m 768 -nodefaults -nic none -display none -no-reboot"
# All but the first three only save the emulator work.
_KERNEL_OPTIONS = (
    "console=ttyS0 panic=-1 rw quiet mitigations=off nokaslr norandmaps init_on_alloc=0 audit=0 "
    "apparmor=0 selinux=0 cryptomgr.notests tsc=reliable no_timer_check systemd.show_status=0 "
    "i8042.nokbd i8042.noaux modprobe.blacklist=lpc_ich,aesni_intel,ghash_clmulni_intel,"
    "sha1_ssse3,sha256_ssse3,sha512_ssse3,crct10dif_pclmul,crc32_pclmul,pcspkr,acpi_cpufreq,"
    "powernow_k8,qemu_fw_cfg"
)


@functools.cache
def accelerator():
    """KVM if it can run the kernel: on some virtual hosts /dev/kvm opens, but runs nothing."""
    if os.access("/dev/kvm", os.R_OK | os.W_OK):
        with suppress(subprocess.TimeoutExpired, HostError):
            if "Unable to mount root" in run(
                *_command(_KVM), "-serial", "stdio", input="", timeout=8
            ):
                return _KVM
    return _EMULATOR


def shape():
    """All that a frozen machine depends on, but for its card."""
    version = run("qemu-system-x86_64", "--version")
    return [version, _command(accelerator()), str(initramfs()), str(supplies())]


def _command(accelerator):
    image = kernel() / f"boot/vmlinuz-{kernel_version()}"
    words = f"qemu-system-x86_64 {accelerator} {_BOX}".split()
    return [*words, "-kernel", str(image), "-append", _KERNEL_OPTIONS]


def make_card(folder, base):
    """A card that starts as `base`, and keeps its changes to itself."""
    kind = "raw" if base.suffix == ".img" else "qcow2"
    run("qemu-img", "create", "-f", "qcow2", "-F", kind, "-b", base, folder / "card.qcow2")


class Channel:
    """Lines of JSON, to and from a socket whose other end qemu inherits."""

    def __init__(self):
        self._socket, self.theirs = socket.socketpair()
        self._lines = self._socket.makefile("rb")

    def send(self, message):
        self._socket.sendall(json.dumps(message).encode() + b"\n")

    def receive(self, timeout_s):
        self._socket.settimeout(timeout_s)
        if not (line := self._lines.readline()):
            raise ConnectionError("qemu has ended")
        return json.loads(line)

    def close(self):
        self._lines.close()
        self._socket.close()


class Machine:
    """A running qemu, on the card in `folder`. It boots, or else carries on from `memory`."""

    def __init__(self, folder, memory=None):
        self._folder = folder
        self.agent, self._monitor = Channel(), Channel()
        agent, monitor = self.agent.theirs.fileno(), self._monitor.theirs.fileno()
        devices = (
            "-drive if=virtio,format=qcow2,file=card.qcow2 "
            "-chardev file,id=console,path=console.log,append=on -serial chardev:console "
            f"-chardev socket,id=monitor,fd={monitor} -mon monitor,mode=control "
            f"-chardev socket,id=agent,fd={agent} -device virtio-serial "
            "-device virtserialport,chardev=agent,name=agent -device virtio-rng"
        ).split()
        devices += ["-drive", f"if=virtio,format=raw,readonly=on,file={supplies()}"]
        devices += ["-incoming", f"exec:cat {shlex.quote(str(memory))}"] if memory else []
        with self.agent.theirs, self._monitor.theirs:
            self._process = subprocess.Popen(
                [*_ENDS_WITH_US, *_command(accelerator()), "-initrd", initramfs(), *devices],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                pass_fds=(agent, monitor),
            )
        self._ask("qmp_capabilities")
        if memory:
            self._await_migration()
            self._ask("cont")

    @property
    def is_on(self):
        return self._process.poll() is None

    def freeze(self):
        """End it, leaving its memory beside its card."""
        self._ask("stop")
        self._ask("migrate-set-parameters", **{"max-bandwidth": 2**40})
        self._ask("migrate", uri="exec:cat >memory")
        self._await_migration()
        self._ask("quit")
        self.wait_until_off(60)

    def wait_until_off(self, timeout_s):
        self._process.wait(timeout_s)
        self.cut_power()

    def cut_power(self):
        self._process.kill()
        self._process.wait()
        self.agent.close()
        self._monitor.close()

    def _await_migration(self):
        while (status := self._ask("query-migrate").get("status")) != "completed":
            assert status != "failed", "qemu could not save or load the guest's memory"
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(0.1)

    def _ask(self, command, **arguments):
        self._monitor.send({"execute": command, "arguments": arguments})
        while "return" not in (reply := self._monitor.receive(300)):
            assert "error" not in reply, reply
        return reply["return"]
