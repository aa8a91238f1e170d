/* A Verilated mote_m0plus_system, as C sees it. native.py repeats these structures. */
#ifndef ARMV6M_BOARD_H
#define ARMV6M_BOARD_H

#include <stdbool.h>
#include <stdint.h>

enum { BOARD_SP = 13, BOARD_LR, BOARD_PC, BOARD_REGISTERS };
enum { BOARD_RAM = 0x20000000, BOARD_RAM_BYTES = 0x4000, BOARD_FLASH_BYTES = 0x40000 };
enum { BOARD_PLACES = (BOARD_FLASH_BYTES + BOARD_RAM_BYTES) / 2, BOARD_MOST_STORES = 9 };

/* Each points into the model. */
typedef struct {
    /* The top module */
    uint8_t *reset, *inject, *interrupts;
    uint32_t *injected;
    const uint32_t *flash_start, *pc;
    const uint8_t *acknowledge, *first, *sleeping, *stopped;
    /* The core */
    const uint8_t *select, *fetch, *write;
    const uint32_t *address, *written;
    const uint8_t *entering, *flags, *mask, *process, *exception;
    const uint16_t *opcode;
    const uint32_t *stacks[2];
    const uint32_t *general[14]; /* r0 to r12, and LR */
} board_signals;

typedef enum {
    BOARD_RUNNING,
    BOARD_RETURNED,
    BOARD_HALTED,
    BOARD_LIMIT,
    BOARD_STOPPED
} board_ending;

/* A word's address, which of its bytes were written, and those bytes */
typedef struct {
    uint32_t address, lanes, data;
} board_store;

typedef struct {
    uint64_t count, cycles;
    uint64_t address;
} board_cost;

typedef struct {
    uint64_t (*model_run)(void *model, uint64_t cycles, const uint8_t *watched, uint8_t wanted);
    void *model;
    board_signals signals;
    uint64_t ticks; /* every cycle, also those of no run */
    /* A timer raises its lines once in each period, or never with 0. Each stays up until taken. */
    uint64_t period, lines, elapsed, waited;
    /* Where a run ends */
    uint64_t stop, limit;
    /* Since board_clear */
    uint64_t cycles, path, lowest_sp, interrupts, longest_wait, cost_count;
    /* Of the last step */
    uint64_t last_lines; /* those that were up in its last cycle */
    uint64_t store_count;
    board_store stores[BOARD_MOST_STORES + 1];
    board_cost costs[BOARD_PLACES];
    uint32_t cost_of[BOARD_PLACES]; /* for each half word of memory: its index in costs, plus 1 */
} board;

uint32_t board_register(const board *b, unsigned number);

/* Resets the core, and runs it up to its first instruction. */
void board_reset(board *b);

/* Likewise, but then injected instructions load the registers. No memory changes. */
void board_load(board *b, const uint32_t registers[BOARD_REGISTERS]);

void board_clear(board *b);

/* Whether the run ends before the next step. */
board_ending board_due(const board *b);

/* Runs an instruction or an exception's entry. A return is part of its instruction. */
board_ending board_step(board *b);

board_ending board_run(board *b);

#endif
