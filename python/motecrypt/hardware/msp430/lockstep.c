/* Watches a board, and steps the simulator beside it. A step is an instruction, an interrupt's
 * entry or a cycle of sleep. The linker sends the simulator's accesses through this file. */
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#include "../../simulate/msp430/cpu.h"
#include "board.h"
#include "mulacc.h"

enum { LONGEST_STEP = 33, LINES = 15, NMI = 14, VECTORS = 0xFFE0, MULTIPLIER = 0x130 };
enum { INSTRUCTION = -1, SLEEP = -2 }; /* any other step enters that line's handler */

/* lockstep.py repeats this structure. */
typedef struct {
    uint64_t instructions, mismatches, sleeps, entries[LINES];
    uint8_t agreed[0x10000]; /* for each first word: both ran it alike, or both refused it */
    char complaint[128];     /* why the last run was ended */
} findings;

typedef struct {
    uint16_t address, lanes, data; /* of a word; no lanes for a read */
} access;

typedef struct {
    unsigned count;
    access list[LONGEST_STEP + 1];
} accesses;

typedef struct {
    findings found;
    msp430_cpu cpu;
    bool has_mulacc; /* and so no multiplier */
    /* The step in progress */
    int kind;
    unsigned cycles;
    accesses seen, expected;
    bool ended, unmodelled;
    uint16_t pc, requests, acknowledged;
} lockstep;

const size_t lockstep_bytes = sizeof(lockstep);

/* The simulator fetches from flash without its bus, so no read of flash is compared. */
static void note(accesses *all, uint16_t address, uint16_t lanes, uint16_t data) {
    const uint16_t mask = (lanes & 1 ? 0xFF : 0) | (lanes & 2 ? 0xFF00 : 0);
    if (lanes != 0 || address < MSP430_FLASH) {
        all->list[all->count++] = (access){address & 0xFFFE, lanes, data & mask};
    }
}

static lockstep *owner(msp430_bus *bus) {
    return (lockstep *)((char *)bus - offsetof(lockstep, cpu.bus));
}

uint16_t plain_read(msp430_bus *bus, uint16_t address, bool byte) __asm__("__real_msp430_read");
uint16_t noted_read(msp430_bus *bus, uint16_t address, bool byte) __asm__("__wrap_msp430_read");
void plain_write(msp430_bus *, uint16_t, uint16_t, bool) __asm__("__real_msp430_write");
void noted_write(msp430_bus *, uint16_t, uint16_t, bool) __asm__("__wrap_msp430_write");

static bool at_multiplier(uint16_t address) {
    return (address & ~15U) == MULTIPLIER;
}

uint16_t noted_read(msp430_bus *bus, uint16_t address, bool byte) {
    lockstep *l = owner(bus);
    l->unmodelled |= address < MSP430_MIRROR && (l->has_mulacc || !at_multiplier(address));
    note(&l->expected, address, 0, 0);
    return plain_read(bus, address, byte);
}

void noted_write(msp430_bus *bus, uint16_t address, uint16_t value, bool byte) {
    const unsigned lane = byte ? address % 2 : 0;
    lockstep *l = owner(bus);
    l->unmodelled |= l->has_mulacc && at_multiplier(address);
    note(&l->expected, address, byte ? 1 << lane : 3, (uint16_t)(value << 8 * lane));
    plain_write(bus, address, value, byte);
}

static bool agree(lockstep *l, const char *what, unsigned core, unsigned simulator) {
    if (core != simulator) {
        l->found.mismatches++;
        snprintf(l->found.complaint, sizeof l->found.complaint,
                 "%s: %#x in the core and %#x in the simulator, in the step at %#x", what, core,
                 simulator, l->pc);
    }
    return core == simulator;
}

static bool same_registers(lockstep *l, const board *b) {
    static const char *const names[] = {"pc", "sp", "sr",  "r3",  "r4",  "r5",  "r6",  "r7",
                                        "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15"};
    for (unsigned number = 0; number < 16; number++) {
        if (!agree(l, names[number], board_register(b, number), l->cpu.r[number])) {
            return false;
        }
    }
    return true;
}

static bool same_accesses(lockstep *l) {
    bool same = agree(l, "accesses", l->seen.count, l->expected.count);
    for (unsigned i = 0; same && i < l->seen.count; i++) {
        const access *seen = &l->seen.list[i], *expected = &l->expected.list[i];
        same = agree(l, "address", seen->address, expected->address) &&
               agree(l, "bytes written", seen->lanes, expected->lanes) &&
               agree(l, "data written", seen->data, expected->data);
    }
    return same;
}

static unsigned step_simulator(lockstep *l) {
    l->expected.count = 0;
    if (l->kind == SLEEP) {
        l->cpu.interruptible = l->cpu.r[MSP430_SR] & MSP430_GIE;
        return 1;
    }
    if (l->kind != INSTRUCTION) {
        return msp430_interrupt(&l->cpu, (uint16_t)(VECTORS + 2 * l->kind));
    }
    const bool extended = l->has_mulacc && mulacc_defines(plain_read(&l->cpu.bus, l->pc, false));
    const unsigned cycles = extended ? mulacc_step(&l->cpu) : msp430_step(&l->cpu);
    if (l->pc < MSP430_FLASH) { /* The core fetched the first word in the step before. */
        memmove(l->expected.list, l->expected.list + 1, --l->expected.count * sizeof(access));
    }
    return cycles;
}

static int next_kind(const lockstep *l) {
    for (int line = NMI; line >= 0; line--) {
        if (l->requests >> line & 1 && (line == NMI || l->cpu.interruptible)) {
            return line;
        }
    }
    return l->cpu.r[MSP430_SR] & MSP430_CPUOFF ? SLEEP : INSTRUCTION;
}

static void begin(lockstep *l, int kind) {
    l->kind = kind;
    l->pc = l->cpu.r[MSP430_PC];
    l->cycles = l->seen.count = 0;
    l->ended = l->unmodelled = false;
}

static bool compare(lockstep *l, const board *b) {
    msp430_bus *bus = &l->cpu.bus;
    const uint16_t word = plain_read(bus, l->pc, false);
    const unsigned cycles = step_simulator(l);
    const bool illegal = bus->fault == MSP430_ILLEGAL;
    if (l->unmodelled || (bus->fault != MSP430_NO_FAULT && !illegal)) {
        snprintf(l->found.complaint, sizeof l->found.complaint,
                 "a step at %#x that the simulator refuses, or a peripheral that the board lacks",
                 l->pc);
        return false;
    }
    if (!agree(l, "stopped", *b->signals.stopped, illegal)) {
        return false;
    }
    if (illegal) {
        return l->found.agreed[word] = agree(l, "pc", board_register(b, MSP430_PC), l->pc);
    }
    const int next = next_kind(l);
    if (next == INSTRUCTION) {
        note(&l->expected, l->cpu.r[MSP430_PC], 0, 0);
    }
    if (!agree(l, "cycles", l->cycles, cycles) ||
        !agree(l, "acknowledged", l->acknowledged, next >= 0 ? 1U << next : 0) ||
        !same_registers(l, b) || !same_accesses(l)) {
        return false;
    }
    if (l->kind == INSTRUCTION) {
        l->found.instructions++;
        l->found.agreed[word] = true;
    } else {
        ++*(l->kind == SLEEP ? &l->found.sleeps : &l->found.entries[l->kind]);
    }
    begin(l, next);
    return true;
}

static bool same_ram(lockstep *l, const board *b) {
    const uint8_t *core = b->signals.ram + MSP430_RAM, *simulator = l->cpu.bus.memory + MSP430_RAM;
    return agree(l, "RAM differs", memcmp(core, simulator, MSP430_RAM_END - MSP430_RAM) != 0, 0);
}

/* A board_watcher. It ends the run at a mismatch, and at a step that has no defined result. */
bool lockstep_watch(void *state, const board *b, bool over) {
    lockstep *l = state;
    const board_signals *s = &b->signals;
    if ((l->ended || *s->stopped) && !compare(l, b)) {
        return false;
    }
    if (over || *s->stopped) {
        return l->cycles > 1 || same_ram(l, b);
    }
    if (++l->cycles > LONGEST_STEP) {
        return agree(l, "cycles", l->cycles, step_simulator(l));
    }
    if (*s->select) {
        note(&l->seen, (uint16_t)(2 * *s->address), *s->write, *s->written);
    }
    l->ended = *s->last;
    l->requests = *s->interrupts;
    l->acknowledged = *s->acknowledge;
    return true;
}

/* Gives the simulator the registers and memories of a board that is parked or asleep. */
void lockstep_align(lockstep *l, const board *b) {
    msp430_bus *bus = &l->cpu.bus;
    for (unsigned number = 0; number < 16; number++) {
        l->cpu.r[number] = board_register(b, number);
    }
    memcpy(bus->memory, b->signals.flash, sizeof bus->memory);
    memcpy(bus->memory + MSP430_RAM, b->signals.ram + MSP430_RAM, MSP430_RAM_END - MSP430_RAM);
    bus->fault = MSP430_NO_FAULT;
    bus->multiplier.started = false;
    begin(l, *b->signals.inject ? INSTRUCTION : SLEEP);
}

void lockstep_reset(lockstep *l, bool has_mulacc) {
    l->has_mulacc = has_mulacc;
    l->cpu.bus.multiplier = (msp430_multiplier){.base = MULTIPLIER};
}
