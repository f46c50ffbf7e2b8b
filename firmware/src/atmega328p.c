// The registers of an ATmega328P at 16 MHz, as on an Arduino Uno or Nano.
#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/sleep.h>
#include <avr/wdt.h>

#include "board.h"
#include "bounds.h"
#include "pins.h"
#include "protocol.h"

// Arduino numbers run through port D, then six bits of port B, then port C.
#define REGISTER(kind, pin) (*((pin) < 8 ? &kind##D : (pin) < 14 ? &kind##B : &kind##C))
#define MASK(pin) (1 << ((pin) < 8 ? (pin) : (pin) < 14 ? (pin) - 8 : (pin) - 14))
#define WRITE(pin, high) \
    ((high) ? (REGISTER(PORT, pin) |= MASK(pin)) : (REGISTER(PORT, pin) &= ~MASK(pin)))
#define MAKE_OUTPUT(pin) (WRITE(pin, false), REGISTER(DDR, pin) |= MASK(pin))

#define SERVO_COUNTS_PER_US (F_CPU / 8 / 1000000)
#define SERVO_FRAME_US 20000
#define SERVO_MARGIN_US 200
#define QUEUE_BYTES 64

_Static_assert(PIN_SERVO == 9, "the servo is on OC1A");

// A ring buffer between an interrupt and the main loop. Each index is one byte and has one writer,
// so neither side needs a lock.
typedef struct {
    volatile uint8_t bytes[QUEUE_BYTES], put, taken;
} queue_t;

static queue_t received, to_send;
static volatile bool tick_due;
static struct {
    volatile uint8_t *levels;
    uint8_t mask;
} inputs[INPUTS];

static uint8_t queue_length(const queue_t *queue)
{
    return queue->put - queue->taken;
}

static void queue_put(queue_t *queue, uint8_t byte)
{
    if (queue_length(queue) < QUEUE_BYTES) {
        queue->bytes[queue->put % QUEUE_BYTES] = byte;
        queue->put++;
    }
}

static bool queue_take(queue_t *queue, uint8_t *byte)
{
    if (!queue_length(queue))
        return false;
    *byte = queue->bytes[queue->taken % QUEUE_BYTES];
    queue->taken++;
    return true;
}

ISR(TIMER0_COMPA_vect)
{
    tick_due = true;
}

ISR(USART_RX_vect)
{
    queue_put(&received, UDR0);
}

ISR(USART_UDRE_vect)
{
    uint8_t byte;
    if (queue_take(&to_send, &byte))
        UDR0 = byte;
    else
        UCSR0B &= ~_BV(UDRIE0);
}

static void start_input(uint8_t input, uint8_t pin)
{
    WRITE(pin, true); // This turns the pull-up on.
    inputs[input].levels = &REGISTER(PIN, pin);
    inputs[input].mask = MASK(pin);
}

static void start_pins(void)
{
    MAKE_OUTPUT(PIN_ENABLE);
    MAKE_OUTPUT(PIN_FORWARD);
    MAKE_OUTPUT(PIN_REVERSE);
    MAKE_OUTPUT(PIN_SERVO);
    MAKE_OUTPUT(PIN_BUZZER);

    static const uint8_t seats[BUTTONS - 1] = PIN_SEATS;
    start_input(0, PIN_BUTTON);
    for (uint8_t seat = 1; seat < BUTTONS; seat++)
        start_input(seat, seats[seat - 1]);
    start_input(INPUT_LID, PIN_LID);
    start_input(INPUT_SENSOR, PIN_SENSOR);
}

static void start_timers(void)
{
    TCCR0A = _BV(WGM01); // Count up to OCR0A, and start again.
    OCR0A = F_CPU / 64 / 1000 - 1;
    TCCR0B = _BV(CS01) | _BV(CS00);
    TIMSK0 = _BV(OCIE0A);

    TCCR1B = 0; // A bootloader may have left it running.
    TCNT1 = 0;
    TCCR1A = _BV(WGM11); // Use fast PWM, counting up to ICR1.
    TCCR1B = _BV(WGM13) | _BV(WGM12);
    ICR1 = SERVO_FRAME_US * SERVO_COUNTS_PER_US - 1;
    TCCR1B |= _BV(CS11);
}

static void start_uart(void)
{
    UCSR0A = _BV(U2X0);
    UCSR0C = _BV(UCSZ01) | _BV(UCSZ00);
    UBRR0 = (F_CPU / 4 / BAUD - 1) / 2; // Round to the nearest divisor.
    UCSR0B = _BV(RXEN0) | _BV(TXEN0) | _BV(RXCIE0);
}

void board_start(void)
{
    MCUSR = 0;
    wdt_enable(WDTO_15MS);
    start_pins();
    start_timers();
    start_uart();
    set_sleep_mode(SLEEP_MODE_IDLE);
    sleep_enable();
    sei();
}

void board_await_tick(void)
{
    wdt_reset();
    cli();
    while (!tick_due) {
        sei(); // This takes effect one instruction late, so no tick can come before the sleep.
        sleep_cpu();
        cli();
    }
    tick_due = false;
    sei();
}

uint16_t board_inputs(void)
{
    uint16_t levels = 0;
    for (uint8_t input = INPUTS; input--;) {
        levels <<= 1;
        if (*inputs[input].levels & inputs[input].mask)
            levels |= 1;
    }
    return levels;
}

void board_set_motor(motor_pins_t pins)
{
    // Enable falls first and rises last. Otherwise, one direction alone would be high for a moment,
    // and would drive the motor.
    if (!pins.enable)
        WRITE(PIN_ENABLE, false);
    WRITE(PIN_FORWARD, pins.forward);
    WRITE(PIN_REVERSE, pins.reverse);
    WRITE(PIN_ENABLE, pins.enable);
}

void board_set_buzzer(bool on)
{
    WRITE(PIN_BUZZER, on);
}

void board_set_servo(uint16_t pulse_us)
{
    // Switching the pin during a pulse would shorten that pulse, and the servo would jerk.
    uint16_t now_us = TCNT1 / SERVO_COUNTS_PER_US;
    if (now_us < LONGEST_PULSE_US + SERVO_MARGIN_US || now_us > SERVO_FRAME_US - SERVO_MARGIN_US)
        return;
    if (pulse_us)
        OCR1A = pulse_us * SERVO_COUNTS_PER_US - 1;
    TCCR1A = _BV(WGM11) | (pulse_us ? _BV(COM1A1) : 0);
}

bool board_receive(uint8_t *byte)
{
    return queue_take(&received, byte);
}

uint8_t board_send_room(void)
{
    return QUEUE_BYTES - queue_length(&to_send);
}

void board_send(uint8_t byte)
{
    queue_put(&to_send, byte);
    UCSR0B |= _BV(UDRIE0);
}
