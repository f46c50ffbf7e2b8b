// The buttons, the lid and the beam. A level counts only once it has been steady.
#pragma once

#include <stdbool.h>
#include <stdint.h>

void inputs_tick(bool feeding);

// A bit for each button that is down.
uint16_t inputs_buttons(void);

// Buttons that are down now read as up, until they are pressed afresh.
void inputs_ignore_held_buttons(void);

bool inputs_lid_open(void);

// Whether the lid is open, or reads as open at this instant. The motor does not wait for
// debouncing.
bool inputs_lid_tripped(void);

bool inputs_beam_broken(void);

// Whether the beam is broken, or reads as broken at this instant.
bool inputs_beam_tripped(void);
