/* A sample application: it greets on UART 0 and blinks the Arduino Mega's LED.
 * It is built like any other firmware, and knows nothing of the bootloader. */
#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/sleep.h>

#define BAUD 115200
#define BAUD_TOL 3
#include <util/setbaud.h>

ISR(TIMER1_OVF_vect) {
    PINB = 1 << PB7;
}

int main(void) {
    UCSR0A = USE_2X << U2X0;
    UBRR0 = UBRR_VALUE;
    UCSR0B = 1 << TXEN0;
    for (const char *letter = "Application " VERSION "\r\n"; *letter != '\0'; letter++) {
        loop_until_bit_is_set(UCSR0A, UDRE0);
        UDR0 = *letter;
    }

    DDRB = 1 << PB7;
    TCCR1B = 1 << CS11 | 1 << CS10;
    TIMSK1 = 1 << TOIE1;
    sei();
    for (;;) {
        sleep_mode();
    }
}
