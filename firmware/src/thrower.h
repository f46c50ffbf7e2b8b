// Throwing cards with a motor and, if there is one, a sensor.
#pragma once

#include <stdint.h>

#include "motor.h"

// Call this only when no throw is under way. With button wiring a throw is one press, whatever
// `cards` is.
void thrower_begin(uint16_t cards);

// The motor stops in this tick and stays off. The throw ends once its last card has landed.
void thrower_cut(uint8_t outcome);

// Drop the throw and its count, at once.
void thrower_forget(void);

// Once a millisecond. Returns what the motor should do.
drive_t thrower_tick(void);

bool thrower_is_feeding(void);

// Whether the buzzer should sound, because the motor is about to start again after a duty rest.
bool thrower_is_warning(void);

uint8_t thrower_outcome(void);
uint16_t thrower_counted(void);
