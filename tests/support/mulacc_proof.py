"""The prover's AVR, with the semantics of the two multiply-accumulate extensions."""

from motecrypt.prove import avr_kernels
from motecrypt.prove.avr_decode import decode
from motecrypt.prove.avr_machine import REGISTERS, AvrMachine
from motecrypt.prove.code import code_word
from motecrypt.prove.machine import concrete
from motecrypt.prove.terms import add, bit, concat, constant, extract, is_zero, multiply
from motecrypt.simulate.targets import ATMEGA128

OUT_TO_MODE, ANY_REGISTER = 0xBC02, 0x01F0
_SKIP_IF_BIT_1, _JUMP, _INCREMENT, _ROTATE_RIGHT = 0xFE01, 0x940C, 0x9403, 0x9407
_ZERO = constant(0, 8)


def _product(a, b):
    product = multiply(a, b)
    return extract(product, 0, 8), extract(product, 8, 8)


class _Extended(AvrMachine):
    """It also knows the ordinary instructions that only these kernels use."""

    in_mode, extended_carry = False, _ZERO

    def step(self):
        word, state = code_word(self.flash, self.pc), self.registers
        name, opcode = REGISTERS[word >> 4 & 31], word & ~ANY_REGISTER
        if opcode == OUT_TO_MODE:
            self.in_mode = concrete(bit(state[name], 0), "the mode")
            self.extended_carry = self.extended_carry if self.in_mode else _ZERO
        elif opcode == _SKIP_IF_BIT_1:
            self.pc += 2 * concrete(bit(state[name], 1), "a skip")
        elif word == _JUMP:
            self.pc = 2 * code_word(self.flash, self.pc + 2) - 2
        elif opcode == _INCREMENT:
            state[name] = add(state[name], 1)[0]
            state["Z"] = is_zero(state[name])
        elif opcode == _ROTATE_RIGHT:
            before = state[name]
            state[name], state["C"] = concat([extract(before, 1, 7), state["C"]]), bit(before, 0)
            state["Z"] = is_zero(state[name])
        elif self.in_mode and (it := decode(word)).form == "mul":
            self.accumulate(REGISTERS[it.d], REGISTERS[it.r])
        else:
            super().step()
            return
        self.pc += 2


class ThesisMachine(_Extended):
    def accumulate(self, left, right):
        state, carry = self.registers, 0
        addends = (*_product(state[left], state[right]), _ZERO)
        for name, addend in zip(REGISTERS, addends, strict=False):
            state[name], carry = add(state[name], addend, carry)

    def _transfer(self, it):
        super()._transfer(it)
        if self.in_mode and it.form.startswith("st") and it.d == 0:
            state = self.registers
            state.update(r0=state["r1"], r1=state["r2"], r2=_ZERO)


class GuraMachine(_Extended):
    def accumulate(self, total, factor):
        state = self.registers
        low, high = _product(state[factor], state["r0"])
        for addend in (state[total], self.extended_carry):
            low, carry = add(low, addend)
            high, _ = add(high, 0, carry)
        state[total], self.extended_carry = low, high


class Field(avr_kernels.Field):
    def __init__(self, curve, image, machine):
        self.machine_type = machine
        super().__init__(ATMEGA128, curve, image)
