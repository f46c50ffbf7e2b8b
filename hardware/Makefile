PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
READY := $(VENV)/.ready

SCAD := $(wildcard turntable/*.scad)
SHEETS := $(filter-out wiring/common.yml,$(wildcard wiring/*.yml))
PARTS := base cap hub platter sensor_arm sensor_gate servo_gear servo_mount
CLIP_PARTS := foot post brace arm
ASSEMBLY := recommended/assembly.scad recommended/clip.scad turntable/dimensions.scad turntable/stand_ins.scad
VIEWS := assembled exploded section

# OpenSCAD needs a display for pictures, though not for STL files.
WITH_DISPLAY := $(if $(DISPLAY),,$(if $(shell command -v xvfb-run),xvfb-run --auto-servernum))
OPENSCAD := openscad --quiet --hardwarnings
CAMERA_assembled := --imgsize=1100,800 --camera=25,0,85,68,0,125,720
CAMERA_exploded := --imgsize=900,1200 --camera=15,0,212,68,0,25,1320
CAMERA_section := --imgsize=1300,760 --camera=12,0,75,82,0,0,470 --projection=ortho
CAMERA_clip := --imgsize=900,700 --camera=-15,10,55,72,0,22,490
# The labels in assembly.scad are turned to face these two cameras.
CAMERA_recommended_assembled := --imgsize=1300,860 --camera=-30,60,62,68,0,205,900 --projection=ortho
CAMERA_recommended_exploded := --imgsize=900,1100 --camera=0,60,215,70,0,68,1500 --projection=ortho
CAMERA_recommended_drive := --imgsize=900,640 --camera=0,68,0,38,0,90,620

.PHONY: all stl check lint
.DELETE_ON_ERROR:

all: stl pins.md cutoff/timing.md pictures/cutoff.svg pictures/cutoff-stripboard.svg \
	pictures/clip.png templates/recommended.pdf \
	$(patsubst %,pictures/recommended-%.png,assembled exploded drive) \
	$(SHEETS:wiring/%.yml=pictures/wiring-%.png) $(VIEWS:%=pictures/turntable-%.png)

stl: $(PARTS:%=stl/%.stl) $(CLIP_PARTS:%=stl/clip/%.stl)

check: $(READY)
	$(BIN)/pytest --quiet $(PYTEST_ARGS)

lint: $(READY)  ## After make lint in the folder above, which installs mypy
	../.venv/bin/mypy --python-executable $(BIN)/python

stl/clip/%.stl: recommended/clip.scad
	$(OPENSCAD) --export-format=binstl -D 'show="$*"' -o $@ $<

stl/%.stl: $(SCAD)
	$(OPENSCAD) --export-format=binstl -D 'show="$*"' -o $@ turntable/turntable.scad

pictures/turntable-%.png: $(SCAD) | $(READY)
	$(WITH_DISPLAY) $(OPENSCAD) --colorscheme=Tomorrow $(CAMERA_$*) -D 'show="$*"' -o $@ \
		turntable/turntable.scad
	$(BIN)/python stamp.py $@ $^

pictures/clip.png: recommended/clip.scad | $(READY)
	$(WITH_DISPLAY) $(OPENSCAD) --colorscheme=Tomorrow $(CAMERA_clip) -o $@ $<
	$(BIN)/python stamp.py $@ $^

pictures/recommended-%.png: $(ASSEMBLY) | $(READY)
	$(WITH_DISPLAY) $(OPENSCAD) --colorscheme=Tomorrow $(CAMERA_recommended_$*) -D 'show="$*"' -o $@ $<
	$(BIN)/python stamp.py $@ $^

templates/recommended.pdf: template.py $(ASSEMBLY) | $(READY)
	$(BIN)/python template.py > $@

pictures/wiring-%.png: wiring/%.yml wiring/common.yml | $(READY)
	$(BIN)/wireviz --prepend wiring/common.yml --format p --output-dir pictures --output-name wiring-$* $<
	$(BIN)/python stamp.py $@ $^

pictures/cutoff.svg: cutoff/cutoff.cir cutoff/netlist.py cutoff/schematic.py | $(READY)
	$(BIN)/python -m cutoff.schematic > $@

pictures/cutoff-stripboard.svg: cutoff/cutoff.cir cutoff/netlist.py $(wildcard cutoff/stripboard*) | $(READY)
	$(BIN)/python -m cutoff.stripboard_picture > $@

cutoff/timing.md: $(wildcard cutoff/*.cir) cutoff/report.py cutoff/simulate.py ../launcher/config/settings.py | $(READY)
	PYTHONPATH=.. $(BIN)/python -m cutoff.report > $@

pins.md: $(wildcard wiring/*.yml wiring/*.py) | $(READY)
	$(BIN)/python -m wiring.pin_table > $@

$(READY): requirements.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --requirement requirements.txt
	@touch $@
