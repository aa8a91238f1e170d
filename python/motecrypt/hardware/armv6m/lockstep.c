/* Unicorn's hooks, which step the core beside it and compare the two after every instruction.
 * lockstep.py mirrors the structure, and takes over for what Unicorn does not model. */
#include <stdio.h>

#include "board.h"

enum { XPSR = BOARD_REGISTERS, PRIMASK, CONTROL, MSP, PSP, NAMES };
enum { SATURATED = 1 << 27, THUMB = 1 << 24, IPSR = 0x1FF, FIRST_WIDE = 0xE800 };

/* A price is cycles, with these flags. 0 is one that has not been asked for. */
enum { CYCLES = 0x1F, PRICED = 0x20, CONDITIONAL = 0x40, FOR_THE_HOST = 0x80 };

/* Why the hooks stopped Unicorn */
enum { RUNNING, ENDED, MISMATCH, ENTRY, HOST_INSTRUCTION, FAULT };

typedef struct {
    int (*read_registers)(void *engine, const int *names, void **values, int count);
    int (*write_register)(void *engine, int name, const void *value);
    int (*read_memory)(void *engine, uint64_t address, void *bytes, size_t size);
    int (*stop_engine)(void *engine);
    uint32_t (*price)(uint32_t opcode);
    void *engine;
    board *board;
    uint64_t instructions, mismatches;
    uint64_t outcome, ending;
    /* The step that the core has taken, until it is compared. An entry has no opcode. */
    uint64_t is_open, is_instruction, address, opcode, spent, expected, is_conditional, calls;
    uint64_t store_count;
    int names[NAMES + 1];
    board_store stores[BOARD_MOST_STORES + 1];
    uint8_t agreed[0x10000]; /* by an instruction's first half word */
    uint8_t prices[0x10000];
    char complaint[128];
} lockstep;

static bool differ(lockstep *l, const char *what, uint64_t found, uint64_t wanted) {
    if (found == wanted) {
        return false;
    }
    /* NOLINTNEXTLINE(clang-analyzer-security.insecureAPI.DeprecatedOrUnsafeBufferHandling) */
    (void)snprintf(l->complaint, sizeof l->complaint, "after %#x at %#x, %s is %#x and not %#x",
                   (unsigned)l->opcode, (unsigned)l->address, what, (unsigned)found,
                   (unsigned)wanted);
    l->mismatches++;
    l->outcome = MISMATCH;
    return true;
}

static void read_reference(const lockstep *l, uint32_t values[NAMES]) {
    void *places[NAMES];
    for (int i = 0; i < NAMES; i++) {
        places[i] = &values[i];
    }
    l->read_registers(l->engine, l->names, places, NAMES);
}

/* Unicorn keeps some bits that ARMv6-M lacks. */
static void drop_bits(const lockstep *l, uint32_t values[NAMES], int index, uint32_t bits) {
    if ((values[index] & bits) != 0) {
        values[index] &= ~bits;
        l->write_register(l->engine, l->names[index], &values[index]);
    }
}

static uint32_t bytes_of(const board_store *store) {
    uint32_t mask = 0;
    for (unsigned lane = 0; lane < 4; lane++) {
        mask |= store->lanes >> lane & 1 ? 0xFFU << 8 * lane : 0;
    }
    return store->data & mask;
}

static bool stores_differ(lockstep *l) {
    if (differ(l, "the number of stores", l->board->store_count, l->store_count)) {
        return true;
    }
    for (uint64_t i = 0; i < l->store_count; i++) {
        const board_store *found = &l->board->stores[i];
        const board_store *wanted = &l->stores[i];
        if (differ(l, "a store's address", found->address, wanted->address) ||
            differ(l, "a store's lanes", found->lanes, wanted->lanes) ||
            differ(l, "a store's data", bytes_of(found), bytes_of(wanted))) {
            return true;
        }
    }
    return false;
}

/* The table's cycles. A conditional branch to the next instruction may have been taken or not. */
static uint64_t expected_cycles(const lockstep *l, uint32_t pc) {
    const bool is_taken = (l->opcode & 0xFF) == 0xFF ? l->spent > 1 : pc != l->address + 2;
    return l->expected + (l->is_conditional && is_taken);
}

static bool states_differ(lockstep *l) {
    static const char *const REGISTERS[] = {"r0", "r1", "r2",  "r3",  "r4",  "r5", "r6", "r7",
                                            "r8", "r9", "r10", "r11", "r12", "SP", "LR", "PC"};
    const board_signals *s = &l->board->signals;
    uint32_t wanted[NAMES];
    read_reference(l, wanted);
    drop_bits(l, wanted, BOARD_SP, 3);
    drop_bits(l, wanted, MSP, 3);
    drop_bits(l, wanted, PSP, 3);
    drop_bits(l, wanted, XPSR, SATURATED);
    for (unsigned i = 0; i < BOARD_REGISTERS; i++) {
        if (differ(l, REGISTERS[i], board_register(l->board, i), wanted[i])) {
            return true;
        }
    }
    const uint32_t exception = wanted[XPSR] & IPSR;
    const bool is_due = l->calls || (l->board->last_lines != 0 && !wanted[PRIMASK] && !exception);
    return differ(l, "NZCV", *s->flags, wanted[XPSR] >> 28) ||
           differ(l, "the Thumb bit", THUMB, wanted[XPSR] & THUMB) ||
           differ(l, "PRIMASK", *s->mask, wanted[PRIMASK]) ||
           differ(l, "CONTROL", *s->process << 1, wanted[CONTROL]) ||
           differ(l, "MSP", *s->stacks[0] << 2, wanted[MSP]) ||
           differ(l, "PSP", *s->stacks[1] << 2, wanted[PSP]) ||
           differ(l, "taking an exception", *s->entering, is_due) ||
           (!is_due && differ(l, "IPSR", *s->exception, exception)) ||
           differ(l, "the count of cycles", l->spent, expected_cycles(l, wanted[BOARD_PC]));
}

/* Compares the open step, and sets the outcome unless an instruction comes next. */
void lockstep_close(lockstep *l) {
    if (l->is_open) {
        if (states_differ(l) || stores_differ(l)) {
            return;
        }
        l->is_open = false;
        l->instructions += l->is_instruction;
        l->agreed[l->opcode > 0xFFFF ? l->opcode >> 16 : l->opcode] |= (uint8_t)l->is_instruction;
    }
    l->ending = board_due(l->board);
    if (l->ending != BOARD_RUNNING) {
        l->outcome = ENDED;
    } else if (*l->board->signals.entering) {
        l->outcome = ENTRY;
    }
}

/* Steps the core. The reference must then follow. */
void lockstep_open(lockstep *l) {
    const uint64_t start = l->board->cycles;
    l->is_open = true;
    l->is_instruction = *l->board->signals.first;
    l->address = board_register(l->board, BOARD_PC);
    l->calls = l->store_count = 0;
    l->ending = board_step(l->board);
    l->spent = l->board->cycles - start;
}

/* Gives the reference the core's registers. Needs: the core is in thread mode. */
void lockstep_align(lockstep *l) {
    const board_signals *s = &l->board->signals;
    uint32_t values[NAMES] = {[XPSR] = (uint32_t)*s->flags << 28 | THUMB,
                              [PRIMASK] = *s->mask,
                              [CONTROL] = (uint32_t)*s->process << 1,
                              [MSP] = *s->stacks[0] << 2,
                              [PSP] = *s->stacks[1] << 2};
    for (unsigned i = 0; i < BOARD_REGISTERS; i++) {
        values[i] = board_register(l->board, i) | (i == BOARD_PC);
    }
    for (int i = 0; i < NAMES; i++) {
        l->write_register(l->engine, l->names[i], &values[i]);
    }
    l->is_open = false;
}

static uint32_t price_at(lockstep *l, uint64_t address) {
    uint16_t halves[2] = {0, 0};
    l->read_memory(l->engine, address, halves, 2);
    l->opcode = halves[0];
    if (halves[0] >= FIRST_WIDE) {
        l->read_memory(l->engine, address + 2, &halves[1], 2);
        l->opcode = l->opcode << 16 | halves[1];
        return l->price((uint32_t)l->opcode);
    }
    if (l->prices[halves[0]] == 0) {
        l->prices[halves[0]] = (uint8_t)(l->price(halves[0]) | PRICED);
    }
    return l->prices[halves[0]];
}

static void before_instruction(lockstep *l, uint64_t address) {
    if (l->is_open && l->ending != BOARD_RUNNING) {
        uint32_t wanted[NAMES];
        read_reference(l, wanted);
        l->outcome = FAULT;
        differ(l, "going on", false, (wanted[XPSR] & THUMB) != 0);
        return;
    }
    lockstep_close(l);
    if (l->outcome == RUNNING) {
        const uint32_t price = price_at(l, address);
        l->is_conditional = (price & CONDITIONAL) != 0;
        l->expected = price & CYCLES;
        lockstep_open(l);
        l->outcome = price & FOR_THE_HOST ? HOST_INSTRUCTION : RUNNING;
    }
}

void lockstep_on_code(void *engine, uint64_t address, uint32_t size, lockstep *l) {
    (void)size;
    if (l->outcome == RUNNING) {
        before_instruction(l, address);
    }
    if (l->outcome != RUNNING) {
        l->stop_engine(engine);
    }
}

void lockstep_add_store(lockstep *l, uint32_t address, uint32_t size, uint32_t value) {
    if (l->store_count <= BOARD_MOST_STORES) {
        const uint32_t lane = address % 4;
        l->stores[l->store_count++] =
            (board_store){address - lane, ((1U << size) - 1) << lane, value << 8 * lane};
    }
}

void lockstep_on_write(void *engine, int kind, uint64_t address, int size, int64_t value,
                       lockstep *l) {
    (void)engine;
    (void)kind;
    lockstep_add_store(l, (uint32_t)address, (uint32_t)size, (uint32_t)value);
}
