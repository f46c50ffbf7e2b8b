PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
READY := $(VENV)/.ready

SCAD := $(wildcard turntable/*.scad)
SHEETS := $(filter-out wiring/common.yml,$(wildcard wiring/*.yml))
PARTS := base cap hub platter sensor_arm sensor_gate servo_gear servo_mount
MAST_PARTS := foot elbow head
VIEWS := assembled exploded section

# OpenSCAD needs a display for pictures, though not for STL files.
WITH_DISPLAY := $(if $(DISPLAY),,$(if $(shell command -v xvfb-run),xvfb-run --auto-servernum))
OPENSCAD := openscad --quiet --hardwarnings
CAMERA_assembled := --imgsize=1100,800 --camera=25,0,85,68,0,125,720
CAMERA_exploded := --imgsize=900,1200 --camera=15,0,212,68,0,25,1320
CAMERA_section := --imgsize=1300,760 --camera=12,0,75,82,0,0,470 --projection=ortho

.PHONY: all stl check lint
.DELETE_ON_ERROR:

all: stl pins.md cutoff/timing.md pictures/cutoff.svg \
	$(SHEETS:wiring/%.yml=pictures/wiring-%.png) $(VIEWS:%=pictures/turntable-%.png)

stl: $(PARTS:%=stl/%.stl) $(MAST_PARTS:%=stl/mast/%.stl)

check: $(READY)
	$(BIN)/pytest --quiet $(PYTEST_ARGS)

lint: $(READY)  ## After make lint in the folder above, which installs mypy
	../.venv/bin/mypy --python-executable $(BIN)/python

stl/mast/%.stl: camera/mast.scad
	$(OPENSCAD) --export-format=binstl -D 'show="$*"' -o $@ $<

stl/%.stl: $(SCAD)
	$(OPENSCAD) --export-format=binstl -D 'show="$*"' -o $@ turntable/turntable.scad

pictures/turntable-%.png: $(SCAD) | $(READY)
	$(WITH_DISPLAY) $(OPENSCAD) --colorscheme=Tomorrow $(CAMERA_$*) -D 'show="$*"' -o $@ \
		turntable/turntable.scad
	$(BIN)/python stamp.py $@ $^

pictures/wiring-%.png: wiring/%.yml wiring/common.yml | $(READY)
	$(BIN)/wireviz --prepend wiring/common.yml --format p --output-dir pictures --output-name wiring-$* $<
	$(BIN)/python stamp.py $@ $^

pictures/cutoff.svg: cutoff/cutoff.cir cutoff/netlist.py cutoff/schematic.py | $(READY)
	$(BIN)/python -m cutoff.schematic > $@

cutoff/timing.md: $(wildcard cutoff/*.cir cutoff/*.py) ../launcher/config/settings.py | $(READY)
	PYTHONPATH=.. $(BIN)/python -m cutoff.report > $@

pins.md: $(wildcard wiring/*.yml wiring/*.py) | $(READY)
	$(BIN)/python -m wiring.pin_table > $@

$(READY): requirements.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --requirement requirements.txt
	@touch $@
