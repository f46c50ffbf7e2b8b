// The messages, byte for byte. docs/firmware.md explains them.
#pragma once

#include <stdint.h>

#define PROTOCOL_VERSION 2
#define BAUD 115200
#define PACKED __attribute__((packed))

enum { MESSAGE_HELLO = 1, MESSAGE_SETUP, MESSAGE_ORDERS, MESSAGE_STATUS };
enum { WIRING_H_BRIDGE, WIRING_MOSFET, WIRING_BUTTON };

enum {
    OUTCOME_DONE,
    OUTCOME_THROWING,
    OUTCOME_STOPPED,
    OUTCOME_LID_OPEN,
    OUTCOME_CARD_IN_SLOT,
    OUTCOME_NO_CARDS,
    OUTCOME_HOST_QUIET,
};

typedef struct PACKED {
    uint8_t wiring, has_lid, has_sensor, sensor_blocked_high;
    uint8_t debounce_ms, sensor_steady_ms;
    uint8_t retries, duty_percent, duty_burst_s, most_toy_cards;
    uint16_t card_ms, stall_ms, pause_ms, reverse_ms, max_run_ms, press_ms, toy_ms, warning_ms;
} settings_t;

// This message is the same in every version, so that any host can identify the board.
typedef struct PACKED {
    uint8_t type;
    char name[8];
    uint8_t version;
} hello_t;

typedef struct PACKED {
    uint8_t type, version;
    uint32_t session;
    settings_t settings;
} setup_t;

typedef struct PACKED {
    uint8_t type;
    uint32_t session;
    uint16_t sequence;
    uint8_t throw_number;
    uint16_t cards, servo_us;
    uint8_t buzzer;
} orders_t;

typedef struct PACKED {
    uint8_t type;
    uint32_t session;
    uint16_t sequence;
    uint8_t throw_number, outcome;
    uint16_t counted, buttons;
    uint8_t lid_open, beam_broken;
} status_t;
