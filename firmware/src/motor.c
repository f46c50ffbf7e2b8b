#include "motor.h"

#include "board.h"
#include "bounds.h"
#include "settings.h"

// Heat is running time that has not yet been made up for by rest, in fractions of a millisecond.
#define HEAT_PER_MS 256UL

static drive_t drive;
static uint16_t unchanged_ms; // It starts at 0, because a reset may just have ended a run.
static uint32_t heat;
static bool may_be_spinning; // The motor has run since the last complete brake.

static uint16_t cooling_per_ms(void)
{
    uint16_t share = settings.duty_percent;
    return (uint16_t)(share * HEAT_PER_MS) / (100 - share);
}

// How much heat the motor must lose before the duty limit allows such a run.
static int32_t excess_heat(uint16_t run_ms)
{
    return heat + run_ms * HEAT_PER_MS - settings.duty_burst_s * 1000UL * HEAT_PER_MS;
}

static bool can_afford(uint16_t run_ms)
{
    return excess_heat(run_ms) <= 0;
}

static bool needs_brake(void)
{
    return may_be_spinning && settings_brake_ms();
}

// Pins change shortly after a tick begins, so this and may_go_on each leave one tick to spare.
static bool has_been_off(void)
{
    uint8_t needed_ms = settings_brake_ms() ? CUTOFF_RESET_MS : SHORTEST_PAUSE_MS;
    return drive == MOTOR_OFF && unchanged_ms > needed_ms;
}

static bool may_go_on(void)
{
    return unchanged_ms + 1 < settings.max_run_ms && can_afford(1);
}

static void account(void)
{
    if (unchanged_ms < UINT16_MAX - 1)
        unchanged_ms++;
    if (motor_is_running()) {
        heat += HEAT_PER_MS;
        may_be_spinning = true;
    } else if (heat) {
        uint16_t cooling = cooling_per_ms();
        heat -= heat < cooling ? heat : cooling;
    }
    if (drive == MOTOR_BRAKE && unchanged_ms >= settings_brake_ms())
        may_be_spinning = false;
}

static drive_t allowed(drive_t wanted)
{
    if (wanted == MOTOR_OFF)
        return MOTOR_OFF;
    if (motor_is_running() && wanted == drive && may_go_on())
        return drive;
    if (drive == MOTOR_OFF && !has_been_off())
        return MOTOR_OFF;
    if (needs_brake())
        return MOTOR_BRAKE;
    return drive == MOTOR_OFF && wanted != MOTOR_BRAKE && can_afford(1) ? wanted : MOTOR_OFF;
}

void motor_tick(drive_t wanted)
{
    account();
    drive_t next = allowed(wanted);
    if (next != drive)
        unchanged_ms = 0;
    drive = next;

    bool bridge = settings.wiring == WIRING_H_BRIDGE;
    board_set_motor((motor_pins_t){
        .forward = drive == MOTOR_FORWARD || drive == MOTOR_BRAKE,
        .reverse = bridge && (drive == MOTOR_REVERSE || drive == MOTOR_BRAKE),
        .enable = bridge && drive != MOTOR_OFF,
    });
}

bool motor_is_running(void)
{
    return drive == MOTOR_FORWARD || drive == MOTOR_REVERSE;
}

bool motor_is_rested(void)
{
    return has_been_off() && !needs_brake() &&
           can_afford(settings.max_run_ms + settings.reverse_ms);
}

bool motor_rest_ends_within(uint16_t wait_ms)
{
    int32_t excess = excess_heat(settings.max_run_ms + settings.reverse_ms);
    return excess > 0 && excess <= (int32_t)wait_ms * cooling_per_ms();
}
