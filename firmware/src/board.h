// The interface to the chip. No other file touches its registers but atmega328p.c.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// A bit for each input, set while its pin is high. Button 0 is the big one; seats count from 1.
enum { BUTTONS = 11, INPUT_LID = BUTTONS, INPUT_SENSOR, INPUTS };

typedef struct {
    bool forward, reverse, enable;
} motor_pins_t;

void board_start(void);

// Feed the watchdog, and sleep until the next millisecond begins.
void board_await_tick(void);

uint16_t board_inputs(void);
void board_set_motor(motor_pins_t pins);
void board_set_buzzer(bool on);

// 0 ends the pulses. Call it every tick: a change waits for the gap between two pulses.
void board_set_servo(uint16_t pulse_us);

// None of these blocks. board_send drops a byte if there is no room for it.
bool board_receive(uint8_t *byte);
uint8_t board_send_room(void);
void board_send(uint8_t byte);
