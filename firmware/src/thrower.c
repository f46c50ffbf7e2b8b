// A card counts when the beam breaks and clears again, or when it stays broken.
#include "thrower.h"

#include "inputs.h"
#include "settings.h"

// A card is stuck if it still breaks the beam this long after the motor stopped, or card_ms after
// if that is longer.
#define CARD_CLEARS_MS 100
// The wait for the toy ends after this many times toy_ms, plus the time for its largest hit.
#define TOY_PATIENCE 5

typedef enum {
    IDLE,
    RESTING,
    FEEDING, // then LANDING, PULLING_BACK and SETTLING, and round again if cards are owed
    LANDING,
    PULLING_BACK,
    SETTLING,
    PRESSING, // button wiring, then WATCHING_TOY
    WATCHING_TOY,
} phase_t;

static struct throw_state {
    phase_t phase;
    uint32_t phase_ms, since_card_ms;
    uint16_t cards, counted;
    uint8_t slips; // This counts the runs since the last card that ended because no card came.
    bool slipped, beam_was_broken;
    uint8_t cut_by, outcome;
} throw;

static void enter(phase_t phase)
{
    throw.phase = phase;
    throw.phase_ms = 0;
}

static void finish(uint8_t outcome)
{
    throw.outcome = outcome;
    enter(IDLE);
}

static void count_card(void)
{
    throw.counted++;
    throw.since_card_ms = throw.slips = 0;
}

static void finish_with_stuck_card(void)
{
    count_card();
    finish(OUTCOME_CARD_IN_SLOT);
}

static void rest(void)
{
    if (inputs_beam_broken()) { // it crept in while the motor rested
        finish_with_stuck_card();
    } else if (throw.cut_by) {
        finish(throw.cut_by);
    } else if (motor_is_rested()) {
        throw.since_card_ms = 0;
        enter(settings.wiring == WIRING_BUTTON ? PRESSING : FEEDING);
    }
}

static void feed(void)
{
    if (!settings.has_sensor && throw.since_card_ms >= settings.card_ms)
        count_card();
    // A long run ends between two cards, early enough that the wait for one more card could not
    // take it past the motor's limit.
    bool long_enough =
        throw.since_card_ms == 0 && throw.phase_ms >= settings.max_run_ms - settings.stall_ms;
    throw.slipped = throw.since_card_ms >= settings.stall_ms || !motor_is_running();
    if (throw.counted >= throw.cards || long_enough || throw.slipped || throw.cut_by)
        enter(LANDING);
}

static void end_run(void)
{
    throw.slips += throw.slipped;
    if (inputs_beam_broken())
        finish_with_stuck_card();
    else if (throw.cut_by)
        finish(throw.cut_by);
    else if (throw.counted >= throw.cards)
        finish(OUTCOME_DONE);
    else if (throw.slips > settings.retries)
        finish(OUTCOME_NO_CARDS);
    else
        enter(RESTING);
}

static void let_cards_land(void)
{
    if (throw.phase_ms <= settings.pause_ms)
        return;
    bool may_be_in_flight = throw.phase_ms < CARD_CLEARS_MS || throw.phase_ms < settings.card_ms;
    if (inputs_beam_tripped() && may_be_in_flight)
        return;
    if (settings.wiring == WIRING_H_BRIDGE && settings.reverse_ms && !throw.cut_by)
        enter(PULLING_BACK);
    else
        end_run();
}

static void pull_back(void)
{
    if (throw.phase_ms >= settings.reverse_ms || !motor_is_running() || throw.cut_by)
        enter(SETTLING);
}

static void settle(void)
{
    if (throw.phase_ms >= settings.pause_ms)
        end_run();
}

static void press(void)
{
    if (throw.phase_ms >= settings.press_ms || !motor_is_running() || throw.cut_by)
        enter(WATCHING_TOY);
}

// The toy runs its own motor, which no cut can stop. So the wait goes on after a cut, and the toy's
// cards are still counted.
static void watch_toy(void)
{
    bool early = throw.phase_ms < settings.toy_ms || throw.phase_ms < settings.card_ms * 3 / 2;
    bool cards_coming = throw.counted && throw.since_card_ms < settings.stall_ms;
    uint32_t longest_ms =
        TOY_PATIENCE * settings.toy_ms + (uint32_t)settings.most_toy_cards * settings.card_ms;
    if ((early || cards_coming) && throw.phase_ms < longest_ms)
        return;
    if (inputs_beam_broken())
        finish_with_stuck_card();
    else
        finish(OUTCOME_DONE);
}

static void watch_beam(void)
{
    bool broken = inputs_beam_broken();
    // If the beam clears during the pull back, that is a card going back in. While the motor rests,
    // no card can pass.
    bool outwards =
        throw.phase != PULLING_BACK && throw.phase != SETTLING && throw.phase != RESTING;
    if (throw.beam_was_broken && !broken && outwards)
        count_card();
    throw.beam_was_broken = broken;
}

void thrower_begin(uint16_t cards)
{
    throw = (struct throw_state){.phase = RESTING, .cards = cards, .outcome = OUTCOME_THROWING};
    if (inputs_beam_broken()) // that card belongs to an earlier throw
        finish(OUTCOME_CARD_IN_SLOT);
}

void thrower_cut(uint8_t outcome)
{
    if (!throw.cut_by)
        throw.cut_by = outcome;
}

void thrower_forget(void)
{
    throw = (struct throw_state){.phase = IDLE, .outcome = OUTCOME_DONE};
}

drive_t thrower_tick(void)
{
    if (throw.phase == IDLE)
        return MOTOR_OFF;
    throw.phase_ms++;
    throw.since_card_ms++;
    watch_beam();
    switch (throw.phase) {
    case IDLE:         break;
    case RESTING:      rest(); break;
    case FEEDING:      feed(); break;
    case LANDING:      let_cards_land(); break;
    case PULLING_BACK: pull_back(); break;
    case SETTLING:     settle(); break;
    case PRESSING:     press(); break;
    case WATCHING_TOY: watch_toy(); break;
    }
    if (throw.cut_by || throw.phase == IDLE)
        return MOTOR_OFF;
    if (throw.phase == FEEDING || throw.phase == PRESSING)
        return MOTOR_FORWARD;
    return throw.phase == PULLING_BACK ? MOTOR_REVERSE : MOTOR_BRAKE;
}

bool thrower_is_feeding(void)
{
    return throw.phase == FEEDING;
}

bool thrower_is_warning(void)
{
    return throw.phase == RESTING && motor_rest_ends_within(settings.warning_ms);
}

uint8_t thrower_outcome(void)
{
    return throw.outcome;
}

uint16_t thrower_counted(void)
{
    return throw.counted;
}
