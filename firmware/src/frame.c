#include "frame.h"

enum { END = 0xC0, ESCAPE = 0xDB, ESCAPED_END = 0xDC, ESCAPED_ESCAPE = 0xDD };

// CRC-16 with the polynomial 0x1021, from 0xFFFF. Over a message and its CRC it comes to 0.
static uint16_t crc_of(const uint8_t *bytes, uint8_t length)
{
    uint16_t crc = 0xFFFF;
    while (length--) {
        crc ^= (uint16_t)*bytes++ << 8;
        for (uint8_t bit = 0; bit < 8; bit++)
            crc = crc & 0x8000 ? (crc << 1) ^ 0x1021 : crc << 1;
    }
    return crc;
}

static uint8_t end_frame(frame_parser_t *parser)
{
    uint8_t length = parser->length;
    bool whole = !parser->spoilt && !parser->escaped && length > CRC_BYTES;
    parser->length = 0;
    parser->escaped = parser->spoilt = false;
    return whole && crc_of(parser->bytes, length) == 0 ? length - CRC_BYTES : 0;
}

uint8_t frame_parse(frame_parser_t *parser, uint8_t byte)
{
    if (byte == END)
        return end_frame(parser);
    if (parser->escaped) {
        parser->escaped = false;
        parser->spoilt |= byte != ESCAPED_END && byte != ESCAPED_ESCAPE;
        byte = byte == ESCAPED_END ? END : ESCAPE;
    } else if (byte == ESCAPE) {
        parser->escaped = true;
        return 0;
    }
    if (parser->length < sizeof parser->bytes)
        parser->bytes[parser->length++] = byte;
    else
        parser->spoilt = true;
    return 0;
}

static void put_escaped(uint8_t byte, void (*put)(uint8_t))
{
    if (byte == END || byte == ESCAPE) {
        put(ESCAPE);
        byte = byte == END ? ESCAPED_END : ESCAPED_ESCAPE;
    }
    put(byte);
}

void frame_write(const void *message, uint8_t length, void (*put)(uint8_t))
{
    const uint8_t *bytes = message;
    uint16_t crc = crc_of(bytes, length);
    put(END); // This separates the frame from any noise before it.
    while (length--)
        put_escaped(*bytes++, put);
    put_escaped(crc >> 8, put);
    put_escaped(crc & 0xFF, put);
    put(END);
}
