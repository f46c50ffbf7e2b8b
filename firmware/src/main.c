// Everything happens here, once a millisecond. Interrupts only move bytes and mark the time.
#include "board.h"
#include "host.h"
#include "inputs.h"
#include "motor.h"
#include "protocol.h"
#include "thrower.h"

int main(void)
{
    board_start();
    for (;;) {
        board_await_tick();
        host_listen();
        inputs_tick(thrower_is_feeding());

        bool lid_tripped = inputs_lid_tripped();
        if (lid_tripped)
            thrower_cut(OUTCOME_LID_OPEN);
        if (host_is_quiet()) {
            thrower_cut(OUTCOME_HOST_QUIET);
            inputs_ignore_held_buttons(); // A press that no host saw is not kept for later.
        }
        drive_t wanted = thrower_tick();
        // The thrower also stops when it is cut, but the motor is stopped here whatever the thrower
        // does.
        motor_tick(lid_tripped || host_is_quiet() ? MOTOR_OFF : wanted);

        board_set_servo(inputs_lid_open() ? 0 : host_servo_us());
        board_set_buzzer(host_buzzer() || thrower_is_warning());
        host_report();
    }
}
