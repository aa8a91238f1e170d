/* The 8051's instructions, and MULACC. */
#include "cpu.h"

enum { CARRY = 0x80, HALF_CARRY = 0x40, BANK = 0x18, OVERFLOW = 0x04, PARITY = 0x01 };

static uint8_t *direct(core *c, uint8_t address) {
    return address < 0x80 ? &c->internal[address] : &c->special[address];
}

static uint8_t *destination(core *c, uint8_t address) {
    c->written = address;
    return direct(c, address);
}

/* Gives @R0 or @R1 for 6 or 7, and R0 to R7 for 8 to 15. */
static uint8_t *numbered(core *c, int number) {
    uint8_t *bank = &c->internal[c->special[PSW] & BANK];
    return number < 8 ? &c->internal[bank[number & 1]] : &bank[number & 7];
}

static uint8_t bit_home(uint8_t bit) {
    return (uint8_t)(bit < 0x80 ? 0x20 + bit / 8 : bit & 0xF8);
}

static bool get_bit(core *c, uint8_t bit) {
    return (*direct(c, bit_home(bit)) >> bit % 8 & 1) != 0;
}

static void put(uint8_t *byte, int mask, bool value) {
    *byte = (uint8_t)(value ? *byte | mask : *byte & ~mask);
}

static void put_bit(core *c, uint8_t bit, bool value) {
    put(destination(c, bit_home(bit)), 1 << bit % 8, value);
}

static void note_stack(core *c) {
    c->highest_sp = c->special[SP] > c->highest_sp ? c->special[SP] : c->highest_sp;
}

static void push(core *c, uint8_t value) {
    c->internal[++c->special[SP]] = value;
    note_stack(c);
}

static uint8_t pop(core *c) {
    return c->internal[c->special[SP]--];
}

static void jump_if(core *c, bool taken, uint8_t distance) {
    c->pc = (uint16_t)(c->pc + (taken ? (int8_t)distance : 0));
}

void cpu_call(core *c, uint16_t address) {
    push(c, (uint8_t)c->pc);
    push(c, (uint8_t)(c->pc >> 8));
    c->pc = address;
}

static void jump(core *c, int address, bool calling) {
    if (calling) {
        cpu_call(c, (uint16_t)address);
    } else {
        c->pc = (uint16_t)address;
    }
}

/* sign is 1 to add, and -1 to subtract. */
static void accumulate(core *c, int sign, uint8_t value, int carry) {
    const uint8_t a = c->special[ACC];
    const int sum = a + sign * (value + carry);
    const int signed_sum = (int8_t)a + sign * ((int8_t)value + carry);
    put(&c->special[PSW], CARRY, (sum & 0x100) != 0);
    put(&c->special[PSW], HALF_CARRY, ((sum ^ a ^ value) & 0x10) != 0);
    put(&c->special[PSW], OVERFLOW, signed_sum != (int8_t)signed_sum);
    c->special[ACC] = (uint8_t)sum;
}

static void adjust_decimal(core *c) {
    uint8_t *s = c->special;
    int sum = s[ACC] + ((s[ACC] & 15) > 9 || (s[PSW] & HALF_CARRY) != 0 ? 0x06 : 0);
    sum += sum > 0x9F || (s[PSW] & CARRY) != 0 ? 0x60 : 0;
    s[PSW] |= sum > 0xFF ? CARRY : 0;
    s[ACC] = (uint8_t)sum;
}

/* A division by 0 leaves its operands. */
static void divide(core *c) {
    uint8_t *s = c->special;
    const uint8_t a = s[ACC];
    s[PSW] = (uint8_t)((s[PSW] & ~(CARRY | OVERFLOW)) | (s[B] == 0 ? OVERFLOW : 0));
    if (s[B] != 0) {
        s[ACC] = a / s[B];
        s[B] = a % s[B];
    }
}

static void exchange_digit(uint8_t *a, uint8_t *other) {
    const uint8_t difference = (*a ^ *other) & 15;
    *a ^= difference;
    *other ^= difference;
}

static bool move_external(core *c, uint8_t opcode, uint16_t pointer) {
    const int low = *numbered(c, 8 + (opcode & 1));
    const uint32_t address = (opcode & 2) != 0 ? (uint32_t)(c->special[P2] << 8 | low) : pointer;
    if (opcode < 0xF0) {
        c->special[ACC] = c->external[address];
    } else if (address < c->external_bytes) {
        c->external[address] = c->special[ACC];
    } else {
        return false;
    }
    return true;
}

static uint8_t read_table(core *c, uint16_t address) {
    const uint64_t mixed = (address + UINT64_C(1)) * 0x9E3779B97F4A7C15U;
    c->table_reads += mixed ^ mixed >> 29;
    return c->code[address];
}

/* (exc, rd) = rs * B + exc + rd, where operands has rd's number above rs's. A is 0. */
static bool multiply_accumulate(core *c, uint8_t operands) {
    const int d = operands >> 4;
    const int s = operands & 15;
    if (!c->has_mulacc || (d != 0 && d < 6) || (s != 0 && s < 6)) {
        return false;
    }
    uint8_t *rd = d == 0 ? &c->special[ACC] : numbered(c, d);
    const uint8_t rs = s == 0 ? c->special[ACC] : *numbered(c, s);
    const int sum = rs * c->special[B] + c->exc + *rd;
    *rd = (uint8_t)sum;
    c->exc = (uint8_t)(sum >> 8);
    return true;
}

/* Columns 4 to 15 of the opcode map: an operation for each row, on an operand for each column. */
static void run_regular(core *c, uint8_t opcode, uint8_t first, uint8_t second) {
    uint8_t *a = &c->special[ACC];
    const int column = opcode & 15;
    const int carry = c->special[PSW] >> 7;
    uint8_t *operand = column == 4 ? &first : column == 5 ? direct(c, first) : numbered(c, column);
    const uint8_t value = *operand;
    const uint8_t next = column == 5 ? second : first;
    uint8_t *target = column == 4 ? a : operand;
    if (column == 5 && (opcode == 0x75 || opcode < 0x20 || (opcode > 0xC0 && opcode != 0xE5))) {
        c->written = first;
    }
    switch (opcode >> 4) {
    case 0x0:
        ++*target;
        break;
    case 0x1:
        --*target;
        break;
    case 0x2:
        accumulate(c, 1, value, 0);
        break;
    case 0x3:
        accumulate(c, 1, value, carry);
        break;
    case 0x4:
        *a |= value;
        break;
    case 0x5:
        *a &= value;
        break;
    case 0x6:
        *a ^= value;
        break;
    case 0x7:
        *target = next;
        break;
    case 0x8:
        *destination(c, next) = value;
        break;
    case 0x9:
        accumulate(c, -1, value, carry);
        break;
    case 0xA:
        *operand = *direct(c, first);
        break;
    case 0xB:
        put(&c->special[PSW], CARRY, column < 6 ? *a < value : value < first);
        jump_if(c, value != (column < 6 ? *a : first), second);
        break;
    case 0xC:
        *operand = *a;
        *a = value;
        break;
    case 0xD:
        jump_if(c, --*operand != 0, next);
        break;
    case 0xE:
        *a = value;
        break;
    default:
        *operand = *a;
    }
}

static bool run_one(core *c, uint8_t opcode, uint8_t first, uint8_t second) {
    uint8_t *s = c->special;
    const uint8_t a = s[ACC];
    const bool carry = s[PSW] >> 7;
    const uint16_t pointer = (uint16_t)(s[DPH] << 8 | s[DPL]);
    if ((opcode & 15) == 1) {
        jump(c, (c->pc & 0xF800) | (opcode & 0xE0) << 3 | first, (opcode & 0x10) != 0);
        return true;
    }
    switch (opcode) {
    case 0x00:
        break;
    case 0x10:
        jump_if(c, get_bit(c, first), second);
        put_bit(c, first, false);
        break;
    case 0x20:
    case 0x30:
        jump_if(c, get_bit(c, first) == (opcode == 0x20), second);
        break;
    case 0x40:
    case 0x50:
        jump_if(c, carry == (opcode == 0x40), first);
        break;
    case 0x60:
    case 0x70:
        jump_if(c, (a == 0) == (opcode == 0x60), first);
        break;
    case 0x80:
        jump_if(c, true, first);
        break;
    case 0x90:
        s[DPH] = first;
        s[DPL] = second;
        break;
    case 0x72:
    case 0xA0:
        put(&s[PSW], CARRY, carry || get_bit(c, first) == (opcode == 0x72));
        break;
    case 0x82:
    case 0xB0:
        put(&s[PSW], CARRY, carry && get_bit(c, first) == (opcode == 0x82));
        break;
    case 0xC0:
        push(c, *direct(c, first));
        break;
    case 0xD0:
        second = pop(c);
        *destination(c, first) = second;
        break;
    case 0xE0:
    case 0xE2:
    case 0xE3:
    case 0xF0:
    case 0xF2:
    case 0xF3:
        return move_external(c, opcode, pointer);
    case 0x02:
    case 0x12:
        jump(c, first << 8 | second, opcode == 0x12);
        break;
    case 0x22:
    case 0x32:
        c->pc = (uint16_t)(pop(c) << 8);
        c->pc |= pop(c);
        break;
    case 0x42:
    case 0x43:
        *destination(c, first) |= opcode & 1 ? second : a;
        break;
    case 0x52:
    case 0x53:
        *destination(c, first) &= opcode & 1 ? second : a;
        break;
    case 0x62:
    case 0x63:
        *destination(c, first) ^= opcode & 1 ? second : a;
        break;
    case 0x92:
        put_bit(c, first, carry);
        break;
    case 0xA2:
        put(&s[PSW], CARRY, get_bit(c, first));
        break;
    case 0xB2:
        put_bit(c, first, !get_bit(c, first));
        break;
    case 0xC2:
    case 0xD2:
        put_bit(c, first, opcode == 0xD2);
        break;
    case 0x03:
        s[ACC] = (uint8_t)(a >> 1 | a << 7);
        break;
    case 0x13:
        s[ACC] = (uint8_t)(a >> 1 | carry << 7);
        put(&s[PSW], CARRY, a & 1);
        break;
    case 0x23:
        s[ACC] = (uint8_t)(a << 1 | a >> 7);
        break;
    case 0x33:
        s[ACC] = (uint8_t)(a << 1 | carry);
        put(&s[PSW], CARRY, a >> 7);
        break;
    case 0x73:
        jump(c, pointer + a, false);
        break;
    case 0x83:
    case 0x93:
        s[ACC] = read_table(c, (uint16_t)(a + (opcode == 0x83 ? c->pc : pointer)));
        break;
    case 0xA3:
        s[DPH] += ++s[DPL] == 0;
        break;
    case 0xB3:
        s[PSW] ^= CARRY;
        break;
    case 0xC3:
    case 0xD3:
        put(&s[PSW], CARRY, opcode == 0xD3);
        break;
    case 0xA4:
        s[ACC] = (uint8_t)(a * s[B]);
        s[B] = (uint8_t)(a * s[B] >> 8);
        s[PSW] = (uint8_t)((s[PSW] & ~(CARRY | OVERFLOW)) | (s[B] != 0 ? OVERFLOW : 0));
        break;
    case 0xC4:
        s[ACC] = (uint8_t)(a << 4 | a >> 4);
        break;
    case 0xE4:
        s[ACC] = 0;
        break;
    case 0xF4:
        s[ACC] = (uint8_t)~a;
        break;
    case 0x84:
        divide(c);
        break;
    case 0xA5:
        return multiply_accumulate(c, first);
    case 0xD4:
        adjust_decimal(c);
        break;
    case 0xD6:
    case 0xD7:
        exchange_digit(&s[ACC], numbered(c, opcode & 15));
        break;
    default:
        run_regular(c, opcode, first, second);
    }
    return true;
}

bool cpu_step(core *c) {
    const uint16_t at = c->pc;
    const uint8_t opcode = c->code[at];
    c->pc = (uint16_t)(at + c->lengths[opcode]);
    c->written = NO_ADDRESS;
    if (!run_one(c, opcode, c->code[(uint16_t)(at + 1)], c->code[(uint16_t)(at + 2)])) {
        c->pc = at;
        return false;
    }
    put(&c->special[PSW], PARITY, __builtin_parity(c->special[ACC]) != 0);
    note_stack(c);
    return true;
}
