/* Follows a board's trace in simavr, as a program of its own. Usage: avr_lockstep FAST EXTENSION
 *
 * It reads trace.h's records. At each TRACE_END it prints a line, with totals since it started:
 * instructions, interrupt entries, different first words, and then the first mismatch, if any.
 * simavr's peripherals are removed, since the board's I/O registers are plain memory. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <simavr/sim_avr.h>
#include <simavr/sim_core.h>

#include "trace.h"

enum { NO_EXTENSION, MULACC, CARRY };
enum { UCSR0A = 0x2B, UART_READY = 0x60, MODE = 0x42, MCUCR = 0x55, SE = 0x20, RAMPZ = 0x5B };
enum { SEI = 0x9478, RETI = 0x9518, SLEEP = 0x9588, ENTRY_CYCLES = 4, VECTORS = 64 };

static avr_t *avr;
static bool fast;
static long extension;
static uint8_t stored[TRACE_RAM_END]; /* the data space, by the core's stores alone */
static uint8_t extended_carry;
static bool may_enter;
static uint64_t instructions, entries, words;
static bool seen[0x10000];
static char complaint[128];

static void ignore_log(avr_t *core, const int level, const char *format, va_list arguments) {
    (void)core, (void)level, (void)format, (void)arguments;
}

static unsigned word_at(avr_flashaddr_t address) {
    return avr->flash[address] | avr->flash[address + 1] << 8;
}

static bool is_pointer_access(unsigned word) {
    const unsigned modes = 1 << 1 | 1 << 2 | 1 << 9 | 1 << 10 | 1 << 12 | 1 << 13 | 1 << 14;
    return (word & 0xD000) == 0x8000 || ((word & 0xFC00) == 0x9000 && modes >> (word & 15) & 1);
}

/* Whether FAST takes a cycle off. */
static bool is_hastened(unsigned word) {
    static const uint16_t patterns[][2] = {
        {0xFC00, 0x9C00}, /* MUL */
        {0xFE00, 0x0200}, /* the other multiplications */
        {0xFC0F, 0x900F}, /* PUSH, POP */
        {0xFD00, 0x9800}, /* CBI, SBI */
        {0xE000, 0xC000}, /* RJMP, RCALL */
        {0xFEFF, 0x9409}, /* IJMP, ICALL */
        {0xFE0E, 0x940E}, /* CALL */
        {0xFFEF, 0x9508}, /* RET, RETI */
        {0xFE0C, 0x9004}, /* LPM, ELPM */
        {0xFFEF, 0x95C8}, /* the same, to r0 */
    };
    for (size_t i = 0; i < sizeof patterns / sizeof patterns[0]; i++) {
        if ((word & patterns[i][0]) == patterns[i][1]) {
            return true;
        }
    }
    return is_pointer_access(word);
}

static bool is_skip(unsigned word) {
    return (word & 0xFC00) == 0x1000 || (word & 0xFC08) == 0xFC00 || (word & 0xFD00) == 0x9900;
}

static bool in_mode(long kind) {
    return extension == kind && avr->data[MODE] & 1;
}

static uint32_t accumulator(void) {
    return avr->data[0] | avr->data[1] << 8 | avr->data[2] << 16;
}

static void set_accumulator(uint32_t value) {
    for (int i = 0; i < 3; i++) {
        avr->data[i] = (uint8_t)(value >> 8 * i);
    }
}

static void multiply_in_mode(unsigned word) {
    uint8_t *rd = &avr->data[word >> 4 & 31];
    const unsigned rr = avr->data[(word >> 5 & 16) | (word & 15)];
    if (extension == MULACC) {
        set_accumulator(accumulator() + *rd * rr);
    } else {
        const unsigned sum = rr * avr->data[0] + extended_carry + *rd;
        *rd = (uint8_t)sum;
        extended_carry = (uint8_t)(sum >> 8);
    }
    avr->pc += 2;
    avr->cycle += 2;
}

static void run_in_simavr(unsigned word) {
    /* simavr takes some ADIW and SBIW for two words when it skips them, so hide them from it. */
    uint8_t *next = &avr->flash[(avr->pc + 3) % TRACE_FLASH_BYTES];
    const uint8_t hidden = *next;
    if (is_skip(word) && (hidden & 0xFE) == 0x96) {
        *next = 0;
    }
    avr->state = cpu_Running;
    avr->run_cycle_count = 1;
    avr->pc = avr_run_one(avr) % TRACE_FLASH_BYTES;
    *next = hidden;
}

/* Gives the instruction's cycles. */
static unsigned run_instruction(unsigned word) {
    const avr_cycle_count_t start = avr->cycle;
    const uint32_t before = accumulator();
    const bool shifts = in_mode(MULACC) && is_pointer_access(word) && (word & 0x3F0) == 0x200;
    may_enter = avr->sreg[S_I] && word != SEI && word != RETI;
    if ((in_mode(MULACC) || in_mode(CARRY)) && (word & 0xFC00) == 0x9C00) {
        multiply_in_mode(word);
    } else {
        run_in_simavr(word);
    }
    if (shifts) {
        set_accumulator(before >> 8);
    }
    extended_carry = in_mode(CARRY) ? extended_carry : 0;
    return (unsigned)(avr->cycle - start) - (fast && is_hastened(word));
}

/* The core says when, since simavr's entries take no time and come an instruction late. */
static unsigned enter_interrupt(uint8_t number) {
    static avr_int_vector_t vectors[VECTORS];
    avr_int_vector_t *vector = &vectors[number % VECTORS];
    if (may_enter && !in_mode(MULACC) && !in_mode(CARRY)) {
        /* simavr keeps the flags apart from this byte, which so can serve as the enable bit. */
        avr->data[R_SREG] = 1;
        vector->vector = number;
        vector->enable = (avr_regbit_t)AVR_IO_REGBIT(R_SREG, 0);
        avr_raise_interrupt(avr, vector);
        avr->interrupt_state = 1;
        avr_service_interrupts(avr);
    }
    return ENTRY_CYCLES;
}

/* Gives what differs, or null. */
static const char *difference(const trace_record *core) {
    uint8_t *data = avr->data;
    for (unsigned i = 0; i < core->stores && i < 2; i++) {
        stored[core->store_addresses[i] % TRACE_RAM_END] = core->store_bytes[i];
    }
    READ_SREG_INTO(avr, data[R_SREG]);
    data[RAMPZ] &= 1; /* simavr keeps the seven bits that the ATmega128 lacks */
    stored[RAMPZ] = core->page;
    stored[R_SPL] = (uint8_t)core->stack;
    stored[R_SPH] = (uint8_t)(core->stack >> 8);
    stored[R_SREG] = core->status;
    if (extension != NO_EXTENSION) {
        data[MODE] &= 1;
        stored[MODE] = core->mode;
    }
    data[UCSR0A] |= UART_READY;
    stored[UCSR0A] |= UART_READY;

    if (avr->pc != 2U * core->pc) {
        return "PC";
    }
    if (memcmp(data, core->registers, sizeof core->registers) != 0) {
        return "a register";
    }
    if (data[R_SREG] != core->status) {
        return "SREG";
    }
    if (memcmp(data + R_SPL, stored + R_SPL, 2) != 0) {
        return "SP";
    }
    return memcmp(data + TRACE_IO, stored + TRACE_IO, TRACE_RAM_END - TRACE_IO) ? "a store" : NULL;
}

static void follow(const trace_record *core) {
    const avr_flashaddr_t address = avr->pc;
    const unsigned word = word_at(address);
    const bool is_entry = core->kind == TRACE_ENTRY;
    const bool sleeps = !is_entry && word == SLEEP && avr->data[MCUCR] & SE;
    const unsigned cycles = is_entry ? enter_interrupt(core->vector) : run_instruction(word);
    const char *wrong = difference(core);
    wrong = wrong == NULL && cycles != core->cycles && !sleeps ? "the cycle count" : wrong;
    if (wrong != NULL) {
        (void)snprintf(complaint, sizeof complaint, "%s differs after %s %04x at 0x%x", wrong,
                       is_entry ? "an interrupt before" : "the word", word, (unsigned)address);
    } else if (is_entry) {
        entries++;
    } else {
        instructions++;
        words += !seen[word];
        seen[word] = true;
    }
}

static bool start(const trace_record *core) {
    if (fread(avr->flash, TRACE_FLASH_BYTES, 1, stdin) != 1 ||
        fread(avr->data + TRACE_IO, TRACE_RAM_END - TRACE_IO, 1, stdin) != 1) {
        return false;
    }
    memcpy(avr->data, core->registers, sizeof core->registers);
    avr->data[UCSR0A] |= UART_READY;
    avr->data[MODE] |= core->mode;
    avr->data[RAMPZ] = core->page;
    avr->data[R_SPL] = (uint8_t)core->stack;
    avr->data[R_SPH] = (uint8_t)(core->stack >> 8);
    SET_SREG_FROM(avr, core->status);
    avr->pc = 2U * core->pc;
    may_enter = true;
    memcpy(stored, avr->data, sizeof stored);
    return true;
}

int main(int argc, char **argv) {
    avr_global_logger_set(ignore_log);
    avr = argc == 3 ? avr_make_mcu_by_name("atmega128") : NULL;
    if (avr == NULL || avr_init(avr) != 0) {
        return 2;
    }
    /* simavr reports a stray access and then makes it, so back all that it can address. */
    avr->data = calloc(1, 0x10000);
    avr->flash = calloc(1, TRACE_FLASH_BYTES + 4);
    if (avr->data == NULL || avr->flash == NULL) {
        return 2;
    }
    memset(avr->io, 0, sizeof avr->io);
    avr->io_port = NULL;
    fast = strcmp(argv[1], "0") != 0;
    extension = strtol(argv[2], NULL, 10);
    puts("ready");

    trace_record record;
    while (fflush(stdout) == 0 && fread(&record, sizeof record, 1, stdin) == 1) {
        if (record.kind == TRACE_END) {
            printf("%" PRIu64 " %" PRIu64 " %" PRIu64 " %s\n", instructions, entries, words,
                   complaint);
        } else if (record.kind == TRACE_START) {
            if (!start(&record)) {
                return 2;
            }
        } else if (complaint[0] == 0) {
            follow(&record);
        }
    }
    return 0;
}
