"""Makes the calls that Launcher and gpiozero make of lgpio, and prints what each gave."""

import queue
import subprocess
import sys
import time

import lgpio

OUTPUT, SWITCH, UNCLAIMED = 23, 17, 24
CLAIM = f"import lgpio; lgpio.gpio_claim_output(lgpio.gpiochip_open(0), {OUTPUT})"
close_the_switch = sys.argv[1]  # a shell command


def show(name, *arguments):
    try:
        result = getattr(lgpio, name)(*arguments)
    except lgpio.error as error:
        result = f"error: {error.value}"
    print(name, arguments[1:], result)


def show_a_rivals_claim():
    rival = subprocess.run([sys.executable, "-c", CLAIM], capture_output=True, text=True)
    print("a rival's claim", rival.returncode, rival.stderr.splitlines()[-1:])


show("gpiochip_open", 9)
handle = lgpio.gpiochip_open(0)
show("gpio_get_chip_info", handle)
show("gpio_free", handle, UNCLAIMED)

show("gpio_claim_output", handle, OUTPUT, 1)
show("gpio_get_mode", handle, OUTPUT)
show("gpio_read", handle, OUTPUT)
show("gpio_write", handle, OUTPUT, 0)
show("gpio_read", handle, OUTPUT)
show("gpio_claim_output", lgpio.gpiochip_open(0), OUTPUT, 0)
show_a_rivals_claim()
show("gpio_free", handle, OUTPUT)
show_a_rivals_claim()

for pull in (lgpio.SET_PULL_DOWN, lgpio.SET_PULL_UP):
    show("gpio_claim_input", handle, SWITCH, pull)
    show("gpio_get_mode", handle, SWITCH)
    show("gpio_read", handle, SWITCH)
    show("gpio_free", handle, SWITCH)

edges = queue.Queue()
show("gpio_claim_alert", handle, SWITCH, lgpio.BOTH_EDGES, lgpio.SET_PULL_UP)
show("gpio_get_mode", handle, SWITCH)
lgpio.callback(handle, SWITCH, lgpio.BOTH_EDGES, lambda *edge: edges.put(edge))
lgpio.gpiochip_close(handle)  # the callback outlives this
lgpio.gpio_claim_alert(lgpio.gpiochip_open(0), SWITCH, lgpio.BOTH_EDGES, lgpio.SET_PULL_UP)
subprocess.run(close_the_switch, shell=True, check=True)
*edge, ticks_ns = edges.get(timeout=30)
print("edge", edge, "by the monotonic clock:", 0 < time.monotonic_ns() - ticks_ns < 30e9)
