// The conversation with the host: its orders in, the board's status out.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Call each once a millisecond: listen before the motor is set, and report after.
void host_listen(void);
void host_report(void);

bool host_is_quiet(void);

// What the host wants, or 0 and false while it is quiet.
uint16_t host_servo_us(void);
bool host_buzzer(void);
