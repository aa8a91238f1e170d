#include "mulacc.h"

enum { ZIGZAG = 0x0800, SQUARE = 0x0400, STARTS_HIGH = 0x0200 };
enum { ADDACC = 0x1400, SUBACC = 0x1440, SHIFTACC = 0x1480, BY = 0x1800, BY_SIGNED = 0x1840 };
enum { REGISTER, PAIR, INDIRECT, INCREMENT };
enum { ACCUMULATOR = 4 };

static bool is_zigzag(uint16_t word) {
    return (word & 0xF800) == ZIGZAG;
}

static unsigned opcode_of(uint16_t word) {
    return word & (word >= BY ? 0xF8C0 : 0xFFC0);
}

bool mulacc_defines(uint16_t word) {
    if (is_zigzag(word)) {
        return (word >> 4 & 31) != 0;
    }
    const unsigned opcode = opcode_of(word);
    const bool known = opcode == ADDACC || opcode == SUBACC || opcode == SHIFTACC || opcode == BY ||
                       opcode == BY_SIGNED;
    return known && ((word & 15) >= 8 || ((word & 15) == MSP430_SP && (word >> 4 & 3) != REGISTER));
}

/* Adds term * 2^(16 place), modulo 2^64. */
static void accumulate(msp430_cpu *cpu, int64_t term, unsigned place) {
    uint64_t sum = (uint64_t)term << 16 * place;
    for (unsigned i = 0; i < 4; i++) {
        sum += (uint64_t)cpu->r[ACCUMULATOR + i] << 16 * i;
    }
    for (unsigned i = 0; i < 4; i++) {
        cpu->r[ACCUMULATOR + i] = (uint16_t)(sum >> 16 * i);
    }
}

static uint16_t shift_out(msp430_cpu *cpu) {
    uint16_t *words = cpu->r + ACCUMULATOR;
    const uint16_t lowest = words[0];
    for (unsigned i = 0; i < 3; i++) {
        words[i] = words[i + 1];
    }
    words[3] = words[3] & 0x8000 ? 0xFFFF : 0;
    return lowest;
}

static unsigned zigzag(msp430_cpu *cpu, uint16_t word) {
    const unsigned products = word >> 4 & 31;
    uint16_t *rising = &cpu->r[12 + (word >> 2 & 3)];
    uint16_t *falling = &cpu->r[12 + (word & 3)];
    int64_t previous = 0;
    bool rises = !(word & STARTS_HIGH);
    for (unsigned read = 0; read <= products; read++, rises = !rises) {
        const uint16_t address = rises ? *rising : (uint16_t)(*falling - 2);
        *(rises ? rising : falling) = rises ? (uint16_t)(address + 2) : address;
        const int64_t value = msp430_read(&cpu->bus, address, false);
        accumulate(cpu, previous * value * (word & SQUARE && read < products ? 2 : 1), rises);
        previous = value;
    }
    return products + 2;
}

static int64_t factor_of(const msp430_cpu *cpu, uint16_t word) {
    const uint16_t named = cpu->r[8 + (word >> 8 & 7)];
    switch (opcode_of(word)) {
    case ADDACC:
        return 1;
    case SUBACC:
        return -1;
    default:
        return opcode_of(word) == BY_SIGNED ? (int16_t)named : named;
    }
}

static unsigned one_operand(msp430_cpu *cpu, uint16_t word) {
    const unsigned mode = word >> 4 & 3;
    const bool shifts = opcode_of(word) == SHIFTACC;
    uint16_t *named = &cpu->r[word & 15];
    if (mode == REGISTER) {
        if (shifts) {
            *named = shift_out(cpu);
        } else {
            accumulate(cpu, factor_of(cpu, word) * *named, 0);
        }
        return 1;
    }
    const unsigned words = mode == PAIR ? 2 : 1;
    for (unsigned place = 0; place < words; place++) {
        const uint16_t address = *named;
        *named += mode == INDIRECT ? 0 : 2;
        if (shifts) {
            msp430_write(&cpu->bus, address, shift_out(cpu), false);
        } else {
            accumulate(cpu, factor_of(cpu, word) * msp430_read(&cpu->bus, address, false), place);
        }
    }
    return words + 1;
}

unsigned mulacc_step(msp430_cpu *cpu) {
    cpu->interruptible = cpu->r[MSP430_SR] & MSP430_GIE;
    const uint16_t word = msp430_read(&cpu->bus, cpu->r[MSP430_PC], false);
    cpu->r[MSP430_PC] += 2;
    return is_zigzag(word) ? zigzag(cpu, word) : one_operand(cpu, word);
}
