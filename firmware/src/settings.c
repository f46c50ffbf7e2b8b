#include "settings.h"

#include <stdbool.h>

#include "bounds.h"

// Until a host has spoken, the inputs are watched and nothing moves.
settings_t settings = {.debounce_ms = 10, .sensor_steady_ms = 10};

// A card breaks the beam for about a quarter of card_ms, and noise may split that in two or three.
#define STEADY_SPANS_PER_CARD 12

#define BOUND(field, low, high) (settings.field = clamp(asked->field, low, high))

void settings_adopt(const settings_t *asked)
{
    BOUND(wiring, WIRING_H_BRIDGE, WIRING_BUTTON);
    BOUND(has_lid, 0, 1);
    BOUND(has_sensor, 0, 1);
    BOUND(sensor_blocked_high, 0, 1);
    BOUND(debounce_ms, 1, 10);
    BOUND(retries, 0, 5);
    BOUND(duty_percent, 5, HIGHEST_DUTY_PERCENT);
    BOUND(duty_burst_s, 4, LONGEST_BURST_S);
    BOUND(pause_ms, SHORTEST_PAUSE_MS, 500);
    BOUND(reverse_ms, 0, 500);
    uint16_t brake_ms = settings_brake_ms();
    BOUND(max_run_ms, 200, brake_ms ? LONGEST_BRAKED_RUN_MS - brake_ms : LONGEST_RUN_MS);
    BOUND(stall_ms, 50, settings.max_run_ms);
    BOUND(card_ms, 30, settings.stall_ms);
    BOUND(sensor_steady_ms, 1, clamp(settings.card_ms / STEADY_SPANS_PER_CARD, 1, 10));
    BOUND(press_ms, 20, 500);
    BOUND(toy_ms, 200, 5000);
    BOUND(most_toy_cards, 0, 120);
    BOUND(warning_ms, 0, 2000);
}

uint16_t settings_brake_ms(void)
{
    bool pulls_back = settings.wiring == WIRING_H_BRIDGE && settings.reverse_ms;
    return pulls_back ? settings.pause_ms - CUTOFF_RESET_MS : 0;
}
