/* An 8052's CPU with MULACC. machine.py mirrors the structure. */
#ifndef MOTE_MCS51_CPU_H
#define MOTE_MCS51_CPU_H

#include <stdbool.h>
#include <stdint.h>

enum { SP = 0x81, DPL = 0x82, DPH = 0x83, P2 = 0xA0, PSW = 0xD0, ACC = 0xE0, B = 0xF0 };
enum { NO_ADDRESS = 0x100 };

typedef struct {
    uint64_t cycles;
    uint64_t path;        /* a hash of every instruction's address, in order */
    uint64_t table_reads; /* a hash of how often MOVC read each address */
    uint64_t interrupts;
    uint64_t counts[0x10000];
    uint32_t code_bytes, external_bytes;
    uint32_t pulse_period, since_pulse; /* in cycles; 0 sends no pulses to INT0 */
    uint32_t sent_bytes;
    uint16_t pc;
    uint16_t written; /* the special register that the last instruction wrote, or NO_ADDRESS */
    uint8_t has_mulacc, exc;
    uint8_t highest_sp;
    uint8_t serving; /* bit 0 in a handler of low priority, and bit 1 in one of high */
    uint8_t prescaler;
    uint8_t lengths[256], costs[256];
    uint8_t internal[256], special[256];
    uint8_t code[0x10000], external[0x10000], sent[0x10000];
} core;

/* Runs the instruction at pc. Gives false, and leaves pc there, if it is undefined or writes beyond
 * the external RAM. */
bool cpu_step(core *c);

void cpu_call(core *c, uint16_t address);

#endif
