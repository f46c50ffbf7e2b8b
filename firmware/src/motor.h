// The motor, and the limits that hold whatever is asked of it.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum { MOTOR_OFF, MOTOR_FORWARD, MOTOR_REVERSE, MOTOR_BRAKE } drive_t;

// Once a millisecond. A run that meets a limit ends, and a new one waits for a brake and a pause.
// MOTOR_BRAKE brakes for as long as is needed, if at all. MOTOR_OFF lowers every pin at once.
void motor_tick(drive_t wanted);

bool motor_is_running(void);

// Whether the pause is over, and the duty limit allows a whole run and its pull back.
bool motor_is_rested(void);

// Whether the duty limit holds the motor back, and will for no longer than this.
bool motor_rest_ends_within(uint16_t wait_ms);
