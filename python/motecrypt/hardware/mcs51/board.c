/* Runs the CPU with its interrupts, timers 0 and 1, and the serial port's output. */
#include "cpu.h"

enum { TCON = 0x88, TMOD = 0x89, TL0 = 0x8A, TH0 = 0x8C, SCON = 0x98, SBUF = 0x99 };
enum { IE = 0xA8, IP = 0xB8 };
enum { IE0 = 0x02, TR0 = 0x10, TF0 = 0x20, RI = 0x01, TI = 0x02, EA = 0x80 };
enum { RETI = 0x32, SOURCES = 5, CYCLES_PER_COUNT = 3 };

/* Gives whether a timer overflows, in mode 0, 1 or 2. It stands still in any other. */
static bool count(uint8_t *low, uint8_t *high, int mode) {
    switch (mode) {
    case 0:
        *low = (*low + 1) & 31;
        return *low == 0 && ++*high == 0;
    case 1:
        return ++*low == 0 && ++*high == 0;
    case 2:
        if (++*low != 0) {
            return false;
        }
        *low = *high;
        return true;
    default:
        return false;
    }
}

static void pass_time(core *c, uint8_t cycles) {
    uint8_t *s = c->special;
    if (c->pulse_period != 0 && (c->since_pulse += cycles) >= c->pulse_period) {
        c->since_pulse %= c->pulse_period;
        s[TCON] |= IE0;
    }
    if ((s[TCON] & (TR0 | TR0 << 2)) == 0) {
        return;
    }
    for (c->prescaler += cycles; c->prescaler >= CYCLES_PER_COUNT;
         c->prescaler -= CYCLES_PER_COUNT) {
        for (int n = 0; n < 2; n++) {
            const bool runs = (s[TCON] & TR0 << 2 * n) != 0;
            if (runs && count(&s[TL0 + n], &s[TH0 + n], s[TMOD] >> 4 * n & 7)) {
                s[TCON] |= (uint8_t)(TF0 << 2 * n);
            }
        }
    }
}

static void send(core *c) {
    if (c->sent_bytes < sizeof c->sent) {
        c->sent[c->sent_bytes++] = c->special[SBUF];
    }
    c->special[SCON] |= TI;
}

/* Enters the handler of the first request that outranks those being served, if there is one. */
static void take_interrupt(core *c) {
    static const uint8_t flags[SOURCES] = {IE0, TF0, IE0 << 2, TF0 << 2, RI | TI};
    uint8_t *s = c->special;
    for (int level = 2; level > c->serving; level--) {
        for (int n = 0; n < SOURCES; n++) {
            const bool is_serial = n == SOURCES - 1;
            const bool requests = (s[is_serial ? SCON : TCON] & flags[n]) != 0;
            if (requests && (s[IE] >> n & 1) != 0 && (s[IP] >> n & 1) == level - 1) {
                s[TCON] &= (uint8_t)(is_serial ? 0xFF : ~flags[n]);
                c->serving |= (uint8_t)level;
                c->interrupts++;
                cpu_call(c, (uint16_t)(3 + 8 * n));
                return;
            }
        }
    }
}

/* Whether an instruction that jumps to itself may stop doing so: JBC, JB, JNB, CJNE with a direct
 * byte, and DJNZ. A return can also meet its own address. */
static bool may_go_on(uint8_t opcode) {
    return opcode == 0x10 || opcode == 0x20 || opcode == 0x30 || opcode == 0xB5 || opcode == 0xD5 ||
           opcode >> 3 == 0xD8 >> 3 || opcode == 0x22 || opcode == RETI;
}

enum { STAYED, CRASHED, LIMIT };

/* Runs until a jump to itself, or for at most so many instructions. Code from free_from up is the
 * harness's, and takes no time. */
int board_run(core *c, uint64_t instructions, uint32_t free_from) {
    for (; instructions != 0; instructions--) {
        const uint16_t at = c->pc;
        const uint8_t opcode = c->code[at];
        if ((at >= c->code_bytes && at < free_from) || !cpu_step(c)) {
            return CRASHED;
        }
        if (at < free_from) {
            c->counts[at]++;
            c->cycles += c->costs[opcode];
            c->path = (c->path ^ at) * 0x100000001B3U;
            pass_time(c, c->costs[opcode]);
        }
        if (c->pc == at && !may_go_on(opcode)) {
            return STAYED;
        }
        if (c->written == SBUF) {
            send(c);
        }
        if (opcode == RETI) {
            c->serving &= c->serving > 1 ? 1 : 0;
        } else if ((c->special[IE] & EA) != 0 && c->written != IE && c->written != IP) {
            take_interrupt(c);
        }
    }
    return LIMIT;
}
