// Messages on a stream of bytes: a CRC after each, and SLIP's framing round both.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define LONGEST_MESSAGE 32
#define CRC_BYTES 2
#define LONGEST_FRAME(message_bytes) (2 * ((message_bytes) + CRC_BYTES) + 2)

// A parser starts as all zeros.
typedef struct {
    uint8_t bytes[LONGEST_MESSAGE + CRC_BYTES];
    uint8_t length;
    bool escaped, spoilt;
} frame_parser_t;

// If this byte ends a valid frame, return the length of the message in `bytes`; otherwise 0.
uint8_t frame_parse(frame_parser_t *parser, uint8_t byte);

void frame_write(const void *message, uint8_t length, void (*put)(uint8_t));
