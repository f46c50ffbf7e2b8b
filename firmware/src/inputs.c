#include "inputs.h"

#include "board.h"
#include "settings.h"

#define LID (1U << INPUT_LID)
#define SENSOR (1U << INPUT_SENSOR)
#define ALL_BUTTONS ((1U << BUTTONS) - 1)
// A card that the roller's momentum carries out follows the last one closely.
#define CLOSE_CARDS_STEADY_MS 2

static uint16_t latest = (1U << INPUTS) - 1, steady = (1U << INPUTS) - 1;
static uint8_t differed_ms[INPUTS];
static uint16_t ignored_buttons;
static bool lid_seen_closed;

static uint8_t beam_steady_ms(bool feeding)
{
    if (feeding || !inputs_beam_broken())
        return settings.sensor_steady_ms;
    return clamp(settings.sensor_steady_ms, 1, CLOSE_CARDS_STEADY_MS);
}

static void debounce(bool feeding)
{
    uint16_t bit = 1;
    for (uint8_t input = 0; input < INPUTS; input++, bit <<= 1) {
        uint8_t needed_ms = bit == SENSOR ? beam_steady_ms(feeding) : settings.debounce_ms;
        if (!((latest ^ steady) & bit)) {
            differed_ms[input] = 0;
        } else if (differed_ms[input]++ >= needed_ms) {
            differed_ms[input] = 0;
            steady ^= bit;
        }
    }
}

void inputs_tick(bool feeding)
{
    bool was_settled = latest == steady;
    latest = board_inputs();
    if (!was_settled || latest != steady)
        debounce(feeding);
    ignored_buttons &= ~(steady & latest);
    lid_seen_closed |= !(steady & LID);
}

uint16_t inputs_buttons(void)
{
    return ~steady & ~ignored_buttons & ALL_BUTTONS;
}

void inputs_ignore_held_buttons(void)
{
    ignored_buttons = ~(steady & latest);
}

// Only a lid switch can pull the pin low. Once the board has seen that, it obeys the lid even if
// the host says that there is none.
static bool has_lid(void)
{
    return settings.has_lid || lid_seen_closed;
}

bool inputs_lid_open(void)
{
    return has_lid() && (steady & LID);
}

bool inputs_lid_tripped(void)
{
    return has_lid() && ((steady | latest) & LID);
}

bool inputs_beam_broken(void)
{
    bool high = steady & SENSOR;
    return settings.has_sensor && high == settings.sensor_blocked_high;
}

bool inputs_beam_tripped(void)
{
    return inputs_beam_broken() || (settings.has_sensor && ((latest ^ steady) & SENSOR));
}
