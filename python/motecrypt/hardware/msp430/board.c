/* Runs firmware on a Verilated board, and keeps the accounts that the simulator keeps. */
#include "board.h"

#include <string.h>

#include "../../simulate/msp430/cpu.h"

enum { JUMP_TO_SELF = 0x3FFF, NMI = 1 << 14 };

/* More than an instruction and an interrupt's entry take together. */
enum { OVERRUN = 48 };

/* The instruction, entry or cycle of sleep in progress */
typedef struct {
    uint64_t start, masked;
    uint16_t pc, status;
    bool is_instruction;
} step;

uint16_t board_register(const board *b, unsigned number) {
    const board_signals *s = &b->signals;
    switch (number) {
    case MSP430_PC:
        return (uint16_t)(2 * (*s->counter - (*s->first || *s->stopped)));
    case MSP430_SP:
        return (uint16_t)(2 * *s->stack);
    case MSP430_SR:
        return (uint16_t)((*s->modes >> 5) << 9 | (*s->flags >> 3) << 8 | (*s->modes & 31) << 3 |
                          (*s->flags & 7));
    case MSP430_CG:
        return 0;
    default:
        return *s->general[number - 4];
    }
}

static void tick(board *b) {
    b->ticks += b->model_run(b->model, 1, NULL, 0);
}

static void park(board *b) {
    *b->signals.inject = 1;
    *b->signals.injected = JUMP_TO_SELF;
}

static void begin(const board *b, step *now) {
    now->start = b->totals.cycles;
    now->pc = board_register(b, MSP430_PC);
    now->status = board_register(b, MSP430_SR);
    now->is_instruction = *b->signals.first;
}

static void account(board *b, step *done) {
    board_totals *totals = &b->totals;
    const uint64_t spent = totals->cycles - done->start;
    const uint16_t sp = board_register(b, MSP430_SP);
    b->profile[done->pc / 2][1] += (uint32_t)spent;
    if (done->is_instruction) {
        const bool enabled = board_register(b, MSP430_SR) & MSP430_GIE;
        b->profile[done->pc / 2][0]++;
        totals->path = (totals->path ^ done->pc) * 0x100000001B3U;
        if (done->masked != 0 || (done->status & MSP430_GIE && !enabled)) {
            done->masked += spent;
            if (done->masked > totals->longest_masked) {
                totals->longest_masked = done->masked;
            }
            done->masked = enabled ? 0 : done->masked;
        }
    }
    totals->lowest_sp = sp < totals->lowest_sp && sp != 0 ? sp : totals->lowest_sp;
    totals->highest_sp = sp > totals->highest_sp ? sp : totals->highest_sp;
}

static bool can_wake(const board *b, uint16_t status) {
    const unsigned lines = *b->signals.timer_period != 0 ? *b->signals.timer_lines : 0;
    return (status & MSP430_GIE ? lines : lines & NMI) != 0;
}

/* Whether the run ends before a step. */
static board_ending before_step(board *b, const step *next, uint64_t limit) {
    const board_signals *s = &b->signals;
    if (next->is_instruction && *s->read == JUMP_TO_SELF && !can_wake(b, next->status)) {
        park(b);
        return BOARD_HALTED;
    }
    if (next->status & MSP430_CPUOFF && *s->last) {
        if (!can_wake(b, next->status)) {
            return BOARD_HALTED;
        }
        return b->totals.cycles >= limit ? BOARD_LIMIT : BOARD_RUNNING;
    }
    return BOARD_RUNNING;
}

static board_ending run_steps(board *b, uint32_t stop, uint64_t limit) {
    const board_signals *s = &b->signals;
    step now = {0};
    begin(b, &now);
    board_ending ending = before_step(b, &now, limit);
    while (ending == BOARD_RUNNING) {
        if (b->watcher != NULL && !b->watcher(b->watcher_state, b, false)) {
            return BOARD_WATCHER;
        }
        if (*s->stopped) {
            b->totals.cycles = now.start;
            return BOARD_ILLEGAL;
        }
        const bool last = *s->last;
        b->totals.interrupts += *s->acknowledge != 0;
        if (++b->totals.cycles > limit + OVERRUN) {
            ending = BOARD_LIMIT;
        } else if (last && *s->select && (2U * *s->address == stop || b->totals.cycles >= limit)) {
            ending = 2U * *s->address == stop ? BOARD_RETURNED : BOARD_LIMIT;
            park(b);
        }
        tick(b);
        if (last) {
            account(b, &now);
            begin(b, &now);
            ending = ending == BOARD_RUNNING ? before_step(b, &now, limit) : ending;
        }
    }
    return b->watcher == NULL || b->watcher(b->watcher_state, b, true) ? ending : BOARD_WATCHER;
}

board_ending board_run(board *b, uint32_t stop, uint64_t limit) {
    memset(b->profile, 0, sizeof b->profile);
    b->totals = (board_totals){.lowest_sp = MSP430_RAM_END};
    b->ticks = 0;
    if (*b->signals.inject) {
        if (board_register(b, MSP430_PC) == stop) {
            return BOARD_RETURNED;
        }
        tick(b);
        *b->signals.inject = 0;
        tick(b);
    }
    return run_steps(b, stop, limit);
}
