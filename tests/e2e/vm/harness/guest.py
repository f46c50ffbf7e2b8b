"""The guest as the tests use it: its shell, its power switch and its pins."""

import json
import shlex
from dataclasses import dataclass

from tests.e2e.vm.harness.qemu import Machine, make_card
from tests.e2e.vm.harness.root import OWNER

TIMEOUT_S = 1500  # This is by the host's clock. Only a guest that has hung takes this long.
PINS = "/sys/kernel/debug/pi_pins"


@dataclass(frozen=True)
class Result:
    status: int
    stdout: str
    stderr: str


@dataclass(frozen=True)
class Edge:
    """`time_s` is by the guest's monotonic clock."""

    time_s: float
    pin: int
    level: int


class Guest:
    """Runs in `folder`, from `start`: a card's image to boot, or the folder of a frozen guest."""

    def __init__(self, folder, start):
        self.folder = folder
        frozen = start.is_dir()
        make_card(folder, start / "card.qcow2" if frozen else start)
        self.machine = Machine(folder, start / "memory" if frozen else None)

    def run(self, script, *, check=True, stdin=b""):
        """Run a shell script as root. It ends at the first command that fails."""
        status, *output = self._ask(script, stdin)
        result = Result(status, *(each.decode(errors="replace") for each in output))
        assert not (check and status), f"`{script}` gave {status}:\n{result.stdout}{result.stderr}"
        return result

    def as_owner(self, script, **more):
        """Run it as the ordinary user, freshly logged in."""
        return self.run(as_owner(script), **more)

    def wait_until(self, script, timeout_s=60):
        """Repeat a script until it succeeds. The timeout is by the guest's clock."""
        loop = f"until {script}; do sleep 0.5; done"
        return self.run(f"timeout {timeout_s} sh -c {shlex.quote(loop)}")

    def read(self, path):
        status, data, error = self._ask(f"cat {shlex.quote(path)}", b"")
        assert not status, error
        return data

    def write(self, path, data):
        self.run(
            f"cat >{shlex.quote(path)}", stdin=data.encode() if isinstance(data, str) else data
        )

    def api(self, path, body=None):
        """Ask the daemon over its socket. This is far quicker than starting `launcher`."""
        return json.loads(self.run(curl(path, body)).stdout)

    def play(self, *lines):
        for line in lines:
            result = self.api("/api/command", {"line": line})
            assert result["ok"], f"{line}: {result['error']}"
        return result

    def configure(self, settings, service="launcher"):
        """Replace the settings as the owner would, and restart the service that they are for."""
        script = f"cat >/etc/launcher/config.toml; sudo systemctl restart {service}"
        self.as_owner(script, stdin=settings.encode())

    def ground(self, pin, closed=True):
        self.run(f"echo {pin} {int(closed)} >{PINS}/ground")

    def edges(self, *pins):
        """Every change of these pins since power-on."""
        rows = (map(int, row.split()) for row in self.read(f"{PINS}/edges").splitlines())
        return [Edge(time_ns / 1e9, pin, level) for time_ns, pin, level in rows if pin in pins]

    @property
    def cards_thrown(self):
        """Since power-on, as the toy counts them."""
        return int(self.read(f"{PINS}/cards"))

    def wait_until_thrown(self, cards):
        self.wait_until(f"grep -qx {cards} {PINS}/cards")

    def wait_until_booted(self):
        self.run("systemctl is-system-running --wait", check=False)

    def reboot(self):
        self.machine.agent.send(["systemctl reboot", ""])
        self.wait_until_off()
        self.power_on()

    def wait_until_off(self):
        self.machine.wait_until_off(TIMEOUT_S)

    def cut_power(self):
        self.machine.cut_power()

    def power_on(self):
        self.machine = Machine(self.folder)
        self.wait_until_booted()

    def close(self):
        self.cut_power()

    def _ask(self, script, stdin):
        try:
            self.machine.agent.send([script, stdin.hex()])
            status, *output = self.machine.agent.receive(TIMEOUT_S)
        except OSError as error:
            self.cut_power()
            console = (self.folder / "console.log").read_text(errors="replace")[-3000:]
            raise ConnectionError(
                f"No reply to `{script}` ({error}). Console:\n{console}"
            ) from None
        return status, *map(bytes.fromhex, output)


def as_owner(script):
    return f"runuser --login {OWNER} --command {shlex.quote(f'set -e; {script}')}"


def curl(path, body=None):
    data = [] if body is None else ["--json", json.dumps(body)]
    return shlex.join(
        ["curl", "-sS", "--unix-socket", "/run/launcher/socket", *data, f"http://localhost{path}"]
    )


def until_a_card_leaves():
    """A line of shell that waits for the next card to leave."""
    more = f"until [ $(cat {PINS}/cards) -gt $0 ]; do sleep 0.01; done"
    return f"timeout 30 sh -c '{more}' $(cat {PINS}/cards)"
