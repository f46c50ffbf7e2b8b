#include "host.h"

#include <string.h>

#include "board.h"
#include "bounds.h"
#include "frame.h"
#include "inputs.h"
#include "settings.h"
#include "thrower.h"

#define HELLO_EVERY_MS 100
// This is more than the serial line can carry, and few enough that a flood cannot delay a tick.
#define MOST_BYTES_PER_TICK 16
#define NO_SESSION 0

_Static_assert(sizeof(setup_t) <= LONGEST_MESSAGE, "the longest message must fit in a frame");

static frame_parser_t parser;
static orders_t orders; // These are the newest orders. Their session is the board's.
static uint8_t throw_number;
static uint8_t quiet_ms = HOST_QUIET_MS, since_hello_ms;
static status_t reported = {.type = MESSAGE_STATUS};
static bool answer_due;

static void take_setup(const setup_t *setup)
{
    if (setup->version != PROTOCOL_VERSION || setup->session == NO_SESSION)
        return;
    answer_due = true;
    if (setup->session == orders.session)
        return;
    orders = (orders_t){.session = setup->session};
    throw_number = 0;
    thrower_forget();
    inputs_ignore_held_buttons();
    settings_adopt(&setup->settings);
}

static void take_orders(const orders_t *fresh)
{
    answer_due = true; // Answer an unknown session too, which is how a host learns of a reset.
    if (orders.session == NO_SESSION || fresh->session != orders.session)
        return;
    if ((int16_t)(fresh->sequence - orders.sequence) <= 0) // a repeat is no sign of life
        return;
    orders = *fresh;
    quiet_ms = 0;
    bool is_next = orders.throw_number == (uint8_t)(throw_number + 1);
    if (is_next && thrower_outcome() != OUTCOME_THROWING) {
        throw_number++;
        thrower_begin(orders.cards);
    }
    if (!orders.cards)
        thrower_cut(OUTCOME_STOPPED);
}

void host_listen(void)
{
    if (!host_is_quiet())
        quiet_ms++;
    uint8_t byte;
    for (uint8_t taken = 0; taken < MOST_BYTES_PER_TICK && board_receive(&byte); taken++) {
        uint8_t length = frame_parse(&parser, byte);
        if (length == sizeof(setup_t) && parser.bytes[0] == MESSAGE_SETUP)
            take_setup((const setup_t *)parser.bytes);
        else if (length == sizeof(orders_t) && parser.bytes[0] == MESSAGE_ORDERS)
            take_orders((const orders_t *)parser.bytes);
    }
}

static bool send(const void *message, uint8_t length)
{
    if (board_send_room() < LONGEST_FRAME(length))
        return false;
    frame_write(message, length, board_send);
    return true;
}

static void report_status(void)
{
    status_t status = {
        .type = MESSAGE_STATUS,
        .session = orders.session,
        .sequence = reported.sequence,
        .throw_number = throw_number,
        .outcome = thrower_outcome(),
        .counted = thrower_counted(),
        .buttons = inputs_buttons(),
        .lid_open = inputs_lid_open(),
        .beam_broken = inputs_beam_broken(),
    };
    bool is_news = !host_is_quiet() && memcmp(&status, &reported, sizeof status);
    status.sequence++;
    if ((answer_due || is_news) && send(&status, sizeof status)) {
        reported = status;
        answer_due = false;
    }
}

void host_report(void)
{
    static const hello_t hello = {MESSAGE_HELLO, "Launcher", PROTOCOL_VERSION};
    report_status();
    if (host_is_quiet() && ++since_hello_ms >= HELLO_EVERY_MS) {
        since_hello_ms = 0;
        send(&hello, sizeof hello);
    }
}

bool host_is_quiet(void)
{
    return quiet_ms >= HOST_QUIET_MS;
}

uint16_t host_servo_us(void)
{
    if (host_is_quiet() || !orders.servo_us)
        return 0;
    return clamp(orders.servo_us, SHORTEST_PULSE_US, LONGEST_PULSE_US);
}

bool host_buzzer(void)
{
    return !host_is_quiet() && orders.buzzer;
}
