/* Runs firmware on the Verilated core, and keeps the accounts that the simulator keeps. */
#include "board.h"

#include <stddef.h>

enum { BRANCH_TO_ITSELF = 0xE7FE };

/* A run that is still in one step this long after its limit has met a fault in the design. */
enum { OVERRUN = 64 };

/* pop {r0-r5}; mov r8 to r12 and lr, from those; pop {r0-r7, pc} */
static const uint32_t LOADER[] = {0x4680BC3F, 0x46924689, 0x46A4469B, 0xBDFF46AE};
enum { LOADER_WORDS = sizeof LOADER / sizeof *LOADER, POPPED = 15 };

uint32_t board_register(const board *b, unsigned number) {
    const board_signals *s = &b->signals;
    switch (number) {
    case BOARD_SP:
        return *s->stacks[*s->process] << 2;
    case BOARD_LR:
        return *s->general[BOARD_SP];
    case BOARD_PC:
        return *s->pc << 1;
    default:
        return *s->general[number];
    }
}

static void tick(board *b) {
    b->ticks += b->model_run(b->model, 1, NULL, 0);
}

static bool is_between_steps(const board_signals *s) {
    return *s->first || *s->entering || *s->stopped;
}

static void hold_reset(board *b) {
    *b->signals.interrupts = 0;
    *b->signals.reset = 1;
    tick(b);
    tick(b);
    *b->signals.reset = 0;
    b->model_run(b->model, 0, NULL, 0);
    b->waited = 0;
    b->last_lines = 0;
}

static void reach_first_instruction(board *b) {
    for (int i = 0; i < OVERRUN && !is_between_steps(&b->signals); i++) {
        tick(b);
    }
}

void board_reset(board *b) {
    hold_reset(b);
    reach_first_instruction(b);
}

void board_load(board *b, const uint32_t registers[BOARD_REGISTERS]) {
    const board_signals *s = &b->signals;
    const uint32_t *r = registers;
    /* The two vectors, and then what the loader pops */
    const uint32_t data[] = {r[BOARD_SP] - 4 * POPPED,
                             1,
                             r[8],
                             r[9],
                             r[10],
                             r[11],
                             r[12],
                             r[BOARD_LR],
                             r[0],
                             r[1],
                             r[2],
                             r[3],
                             r[4],
                             r[5],
                             r[6],
                             r[7],
                             r[BOARD_PC] | 1};
    size_t given = 0;
    hold_reset(b);
    *s->inject = 1;
    for (int i = 0; i < OVERRUN && given < sizeof data / sizeof *data; i++) {
        if (*s->select) {
            *s->injected = *s->fetch ? LOADER[*s->address % LOADER_WORDS] : data[given++];
        }
        tick(b);
    }
    *s->inject = 0;
    reach_first_instruction(b);
}

/* An instruction that is in neither memory stops the core, and so has no cost. */
static uint32_t *place_of(board *b, uint32_t address) {
    const uint32_t in_flash = address - (*b->signals.flash_start << 8);
    const uint32_t in_ram = BOARD_FLASH_BYTES + address % BOARD_RAM_BYTES;
    return &b->cost_of[(in_flash < BOARD_FLASH_BYTES ? in_flash : in_ram) / 2];
}

void board_clear(board *b) {
    while (b->cost_count != 0) {
        *place_of(b, (uint32_t)b->costs[--b->cost_count].address) = 0;
    }
    b->cycles = b->path = b->interrupts = b->longest_wait = 0;
    b->lowest_sp = board_register(b, BOARD_SP);
}

static void account(board *b, uint32_t address, bool is_instruction, uint64_t spent) {
    uint32_t *place = place_of(b, address);
    if (*place == 0) {
        b->costs[b->cost_count] = (board_cost){.address = address};
        *place = (uint32_t)++b->cost_count;
    }
    b->costs[*place - 1].count += is_instruction;
    b->costs[*place - 1].cycles += spent;
    b->cycles += spent;
    if (is_instruction) {
        b->path = (b->path ^ b->path >> 32 ^ address) * 0x9E3779B97F4A7C15U + 1;
    }
    const uint32_t sp = board_register(b, BOARD_SP);
    b->lowest_sp = sp < b->lowest_sp ? sp : b->lowest_sp;
}

static void watch_bus(board *b) {
    const board_signals *s = &b->signals;
    if (*s->select && *s->write != 0 && b->store_count <= BOARD_MOST_STORES) {
        b->stores[b->store_count++] = (board_store){*s->address << 2, *s->write, *s->written};
    }
}

static void tick_with_timer(board *b) {
    const board_signals *s = &b->signals;
    const uint8_t taken = *s->acknowledge;
    b->last_lines = *s->interrupts;
    if (taken != 0) {
        b->interrupts++;
        b->longest_wait = b->waited > b->longest_wait ? b->waited : b->longest_wait;
    }
    b->waited = taken == 0 && b->last_lines != 0 ? b->waited + 1 : 0;
    tick(b);
    *s->interrupts &= (uint8_t)~taken;
    if (b->period != 0 && ++b->elapsed >= b->period) {
        b->elapsed = 0;
        *s->interrupts |= (uint8_t)b->lines;
    }
}

board_ending board_due(const board *b) {
    const board_signals *s = &b->signals;
    if (*s->stopped) {
        return BOARD_STOPPED;
    }
    if (*s->first && board_register(b, BOARD_PC) == b->stop) {
        return BOARD_RETURNED;
    }
    if (b->cycles >= b->limit) {
        return BOARD_LIMIT;
    }
    const bool spins = *s->first && *s->opcode == BRANCH_TO_ITSELF;
    return spins && b->period == 0 ? BOARD_HALTED : BOARD_RUNNING;
}

board_ending board_step(board *b) {
    const board_signals *s = &b->signals;
    const uint32_t address = board_register(b, BOARD_PC);
    const bool is_instruction = *s->first;
    board_ending ending = BOARD_RUNNING;
    uint64_t spent = 0;
    b->store_count = 0;
    do {
        const bool slept = *s->sleeping;
        watch_bus(b);
        tick_with_timer(b);
        spent++;
        if (slept && *s->sleeping && b->period == 0) {
            ending = BOARD_HALTED;
        } else if (b->cycles + spent >= b->limit + OVERRUN && !is_between_steps(s)) {
            ending = BOARD_LIMIT;
        }
    } while (ending == BOARD_RUNNING && !is_between_steps(s));
    if (*s->stopped) {
        return BOARD_STOPPED;
    }
    account(b, address, is_instruction, spent);
    return ending;
}

board_ending board_run(board *b) {
    board_ending ending = BOARD_RUNNING;
    while (ending == BOARD_RUNNING) {
        ending = board_due(b);
        ending = ending == BOARD_RUNNING ? board_step(b) : ending;
    }
    return ending;
}
