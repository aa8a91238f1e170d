/* A timer interrupt that scribbles below the stack pointer, and changes the flags and RAMPZ. */
#include <avr/interrupt.h>
#include <avr/pgmspace.h>

volatile uint32_t harness_ticks;

ISR(TIMER1_COMPA_vect) {
    volatile uint8_t scribble[12];
    for (uint8_t i = 0; i < sizeof scribble; i++) {
        scribble[i] = (uint8_t)(harness_ticks * i);
    }
#ifdef RAMPZ
    scribble[0] = pgm_read_byte_far(0x10000);
#endif
    harness_ticks++;
}

void harness_start_timer(uint16_t period) {
    TCCR1B = _BV(WGM12) | _BV(CS10);
    OCR1A = period - 1;
#ifdef TIMSK
    TIMSK = _BV(OCIE1A);
#else
    TIMSK1 = _BV(OCIE1A);
#endif
    sei();
}
