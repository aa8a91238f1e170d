/* Runs firmware on a Verilated mote_avr_system, and keeps the accounts that simavr's runner keeps.
 * native.py repeats these structures. */
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

#include "trace.h"

enum { JUMP_TO_SELF = 0xCFFF, SLEEP = 0x9588, OUT_SPL = 0xBE0D, OUT_SPH = 0xBE0E };
enum { ANY_REGISTER = 0xFE0F, I_FLAG = 0x80, UDR0 = 0x0C, TRACE_BATCH = 1024 };

typedef enum { RUNNING, RETURNED, HALTED, LIMIT, CRASHED } ending;

/* Each points into the model. */
typedef struct {
    uint8_t *inject;
    uint16_t *injected;
    const uint32_t *timer_period;
    const uint8_t *last, *asleep, *stopped, *acknowledge, *vector;
    const uint8_t *select, *write, *data, *io_write, *io_address;
    const uint16_t *address, *code_address, *code;
    const uint8_t *registers, *load, *load_number, *loaded;
    const uint8_t *status, *page, *mode;
    const uint16_t *stack;
    const uint8_t *flash, *io, *ram;
} signals;

typedef struct {
    uint64_t cycles, path, interrupts, longest_masked, longest_wait, lowest_stack, address, sent;
} totals;

typedef struct {
    uint64_t (*model_run)(void *model, uint64_t cycles, const uint8_t *watched, uint8_t wanted);
    void *model;
    int64_t trace_file; /* a descriptor, or -1 */
    signals signals;
    /* Of the last run */
    uint64_t ticks; /* its cycles, and the one that resumed the core */
    totals totals;
    uint8_t uart[1 << 16];
    uint64_t profile[0x10000][2]; /* for each word: how often an instruction ran, and its cycles */
} board;

typedef struct {
    trace_record step, batch[TRACE_BATCH];
    size_t batched;
    uint64_t masked, waited;
    bool stack_half_set, strayed;
} progress;

static void tick(board *b) {
    b->ticks += b->model_run(b->model, 1, NULL, 0);
}

/* A checker that has gone is noticed when its reply is read. */
static void send(const board *b, const void *data, size_t len) {
    const uint8_t *next = data;
    ssize_t count = 0;
    while (len > 0 && (count = write((int)b->trace_file, next, len)) > 0) {
        next += count;
        len -= (size_t)count;
    }
}

/* Completes the step with the state in the cycle after it, when a load's byte is arriving. */
static void trace(const board *b, progress *p) {
    const signals *s = &b->signals;
    trace_record *record = &p->batch[p->batched++];
    *record = p->step;
    memcpy(record->registers, s->registers, sizeof record->registers);
    if (*s->load) {
        record->registers[*s->load_number] = *s->loaded;
    }
    record->pc = (uint16_t)(b->totals.address / 2);
    record->stack = *s->stack;
    record->status = *s->status;
    record->page = *s->page;
    record->mode = *s->mode;
    if (p->batched == TRACE_BATCH || record->kind == TRACE_START || record->kind == TRACE_END) {
        send(b, p->batch, p->batched * sizeof *record);
        p->batched = 0;
    }
    if (record->kind == TRACE_START) {
        send(b, s->flash, TRACE_FLASH_BYTES);
        send(b, s->io, TRACE_BUS - TRACE_IO);
        send(b, s->ram + TRACE_BUS, TRACE_RAM_END - TRACE_BUS);
    }
}

static void note_store(trace_record *step, uint16_t address, uint8_t byte) {
    step->store_addresses[step->stores % 2] = address;
    step->store_bytes[step->stores++ % 2] = byte;
}

static void keep_longest(uint64_t *longest, uint64_t *length, bool goes_on) {
    *length = goes_on ? *length + 1 : 0;
    *longest = *length > *longest ? *length : *longest;
}

static void watch_cycle(board *b, progress *p) {
    const signals *s = &b->signals;
    totals *t = &b->totals;
    t->cycles++;
    p->step.cycles++;
    keep_longest(&t->longest_masked, &p->masked, *s->mode & 1);
    keep_longest(&t->longest_wait, &p->waited, *s->vector != 0 && !*s->acknowledge);
    p->strayed |= *s->select && *s->address >= TRACE_RAM_END;
    if (*s->select && *s->write) {
        note_store(&p->step, *s->address, *s->data);
    }
    if (*s->io_write) {
        note_store(&p->step, TRACE_IO + *s->io_address, *s->data);
        if (*s->io_address == UDR0 && t->sent < sizeof b->uart) {
            b->uart[t->sent++] = *s->data;
        }
    }
}

static bool can_be_interrupted(const signals *s) {
    return *s->timer_period != 0 && *s->status & I_FLAG && !(*s->mode & 1);
}

static void watch_stack(board *b, progress *p, uint16_t word) {
    /* Between `out SPH` and `out SPL`, the stack pointer means nothing. */
    const unsigned kind = word & ANY_REGISTER;
    p->stack_half_set = kind == OUT_SPH || (p->stack_half_set && kind != OUT_SPL);
    /* It is 0 from a reset, and a frame that is larger than all of RAM takes it below 0. */
    const uint16_t stack = *b->signals.stack;
    const uint64_t reach = stack > INT16_MAX ? 0 : stack;
    if (!p->stack_half_set && stack != 0 && reach < b->totals.lowest_stack) {
        b->totals.lowest_stack = reach;
    }
}

/* Runs an instruction or an interrupt's entry, and parks the core if that ends the run. */
static ending run_step(board *b, progress *p, uint64_t stop, uint64_t limit) {
    const signals *s = &b->signals;
    totals *t = &b->totals;
    const uint64_t address = t->address;
    const uint64_t start = t->cycles;
    const bool is_entry = *s->acknowledge;
    const uint16_t word = is_entry ? 0 : *s->code;
    if (*s->stopped) {
        return CRASHED;
    }
    if (word == SLEEP && !(*s->status & I_FLAG)) {
        return HALTED;
    }
    p->step =
        (trace_record){.kind = is_entry ? TRACE_ENTRY : TRACE_INSTRUCTION, .vector = *s->vector};
    for (watch_cycle(b, p); !*s->last; watch_cycle(b, p)) {
        if (*s->asleep && (*s->timer_period == 0 || t->cycles >= limit)) {
            return *s->timer_period == 0 ? HALTED : LIMIT;
        }
        tick(b);
    }

    ending why = t->cycles >= limit ? LIMIT : RUNNING;
    t->address = p->strayed ? address : 2 * (uint64_t)*s->code_address;
    why = t->address == stop ? RETURNED : why;
    why = word == JUMP_TO_SELF && !can_be_interrupted(s) ? HALTED : why;
    why = p->strayed ? CRASHED : why;
    *s->inject = why != RUNNING;
    tick(b);

    b->profile[address / 2][0] += !is_entry;
    b->profile[address / 2][1] += t->cycles - start;
    t->path = is_entry ? t->path : (t->path ^ address) * 0x100000001B3U;
    t->interrupts += is_entry;
    watch_stack(b, p, word);
    if (b->trace_file >= 0 && !p->strayed) {
        trace(b, p);
    }
    return why;
}

/* Runs until the instruction at stop, the end of the program, or the first instruction after limit
 * cycles. Unless the core sleeps or stops, it is left parked, on an injected jump to itself.
 * Needs: the core is in the last cycle of that jump. */
ending board_run(board *b, uint64_t stop, uint64_t limit) {
    const signals *s = &b->signals;
    progress p = {.step.kind = TRACE_START};
    memset(b->profile, 0, sizeof b->profile);
    b->ticks = 0;
    b->totals =
        (totals){.lowest_stack = TRACE_RAM_END - 1, .address = 2 * (uint64_t)*s->code_address};
    ending why = b->totals.address == stop ? RETURNED : RUNNING;
    if (b->trace_file >= 0) {
        trace(b, &p);
    }
    *s->inject = why != RUNNING;
    *s->injected = JUMP_TO_SELF;
    tick(b);
    while (why == RUNNING) {
        why = run_step(b, &p, stop, limit);
    }
    if (b->trace_file >= 0) {
        p.step.kind = TRACE_END;
        trace(b, &p);
    }
    return why;
}
