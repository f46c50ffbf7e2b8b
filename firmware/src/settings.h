// The host's settings, brought within the board's own bounds.
#pragma once

#include "protocol.h"

// Read it anywhere; only settings_adopt writes it.
extern settings_t settings;

void settings_adopt(const settings_t *asked);

// How long the motor brakes after each run. 0 unless it pulls back.
uint16_t settings_brake_ms(void);

static inline uint16_t clamp(uint16_t value, uint16_t low, uint16_t high)
{
    return value < low ? low : value > high ? high : value;
}
