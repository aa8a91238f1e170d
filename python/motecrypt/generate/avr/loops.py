"""The kernels of src/field/kernels.h, which serve every curve. They follow avr-gcc's convention."""

from motecrypt.generate.avr.isa import XL, YH, YL, ZH, ZL, Address, R, Routine

_CONTRACT = "See field/kernels.h."


def _mul_add() -> Routine:
    code = Routine("mote_mp_mul_add", _CONTRACT)
    factor, byte, carry, zero = R[20], R[21], R[22], R[23]
    code("movw", ZL, R[24])
    code("movw", XL, R[22])
    code("movw", R[24], R[18])
    code("clr", carry)
    code("clr", zero)
    top = code.mark("next")
    code("ld", byte, "X+")
    code("mul", byte, factor)
    code("ld", byte, "Z")
    code.chain("add", "adc", R[:2], [carry, zero])
    code.chain("add", "adc", R[:2], [byte, zero])
    code("st", "Z+", R[0])
    code("mov", carry, R[1])
    code("sbiw", R[24], 1)
    code("brne", top)
    code("mov", R[24], carry)
    code("clr", R[1])
    code("ret")
    return code


def _combine() -> Routine:
    code = Routine("mote_mp_combine", _CONTRACT)
    mask, flip, count = R[18], R[19], R[20]
    code("movw", ZL, R[20])
    code("movw", XL, R[22])
    code("movw", R[22], YL)
    code("movw", YL, R[24])
    code("mov", count, R[16])
    code("cp", R[1], flip)
    top = code.mark("next")
    code("ld", R[24], "Z+")
    code("and", R[24], mask)
    code("eor", R[24], flip)
    code("ld", R[0], "X+")
    code("adc", R[24], R[0])
    code("st", "Y+", R[24])
    code("dec", count)
    code("brne", top)
    code("sbc", R[24], R[24])
    code("movw", YL, R[22])
    code("ret")
    return code


def _transform() -> Routine:
    """Each row's sum fits in a signed 16-bit accumulator. Multiplying by 4 shifts it right by 6."""
    code = Routine("mote_mp_transform", _CONTRACT)
    factors = (R[16:19], R[19:22])
    x_byte, y_byte = R[22], R[23]
    sums, pending = (R[2:4], R[4:6]), (R[6], R[7])
    count, four = R[24], R[25]
    pointers = ("Y", "Z")

    def accumulate(with_modulus: bool, multiply: str) -> None:
        for pointer, byte in zip(pointers, (x_byte, y_byte), strict=True):
            code("ldd", byte, Address(pointer, 1))
        for column, byte in enumerate((x_byte, y_byte, x_byte)[: 3 if with_modulus else 2]):
            if column == 2:
                code("ld", byte, "X+")
            for row in range(2):
                code(multiply, factors[row][column], byte)
                code.chain("add", "adc", sums[row], R[:2])

    def shift_out(store: bool) -> None:
        for pointer, (low, high), bits in zip(pointers, sums, pending, strict=True):
            code("mul", low, four)
            if store:
                code("or", bits, R[0])
                code("st", f"{pointer}+", bits)
            else:
                code("ld", R[0], f"{pointer}+")
            code("mov", bits, R[1])
            code("mov", low, high)
            code("lsl", high)
            code("sbc", high, high)

    def body(with_modulus: bool) -> None:
        accumulate(with_modulus, "mulsu")
        shift_out(store=False)
        code("rjmp", code.label(f"test{with_modulus:d}"))
        top = code.mark(f"next{with_modulus:d}")
        accumulate(with_modulus, "mulsu")
        shift_out(store=True)
        code.mark(f"test{with_modulus:d}")
        code("dec", count)
        code("brne", top)
        code.comment("the top bytes are signed")
        accumulate(with_modulus, "muls")

    with code.saving([*R[2:8], R[16], R[17], YL, YH]):
        code.comment("Y and Z stay one byte behind x and y, where the results go")
        code("movw", XL, R[22])
        code("movw", YL, R[24])
        code("sbiw", YL, 1)
        code("mov", count, R[18])
        code("movw", ZL, R[20])
        for register in (*factors[0], *factors[1]):
            code("ld", register, "Z+")
        code("movw", ZL, YL)
        code.chain("add", "adc", [ZL, ZH], [count, R[1]])
        code("dec", count)
        code("ldi", four, 4)
        for register in R[2:6]:
            code("clr", register)
        code("sbiw", XL, 0)
        code("brne", code.label("with_modulus"))
        code("rjmp", code.label("without_modulus"))
        code.mark("with_modulus")
        body(with_modulus=True)
        code("rjmp", code.label("last"))
        code.mark("without_modulus")
        body(with_modulus=False)
        code.mark("last")
        shift_out(store=True)
        shift_out(store=True)
    code("clr", R[1])
    code("ret")
    return code


def _table_scan() -> Routine:
    code = Routine("mote_table_scan", _CONTRACT)
    chunk = R[2:10]
    column, far_column = R[24], R[17]
    stride, chunks_left, entries, entries_left = R[22], R[23], R[20], R[21]
    index, distance, mask = R[18], R[19], R[16]
    with code.saving([*chunk, R[16], R[17]]):
        code("movw", XL, R[24])
        code("movw", ZL, R[16])
        code("ld", column, "Z+")
        code("ld", R[25], "Z+")
        with code.only_if("MOTE_FAR_FLASH"):
            code("ld", far_column, "Z+")
        code("mov", chunks_left, stride)
        code("subi", stride, len(chunk))

        code.comment("eight bytes of every entry at a time")
        next_chunk = code.mark("chunk")
        code("movw", ZL, column)
        with code.only_if("MOTE_FAR_FLASH"):
            code("out", "IO_RAMPZ", far_column)
        code("clr", chunk[0])
        code("clr", chunk[1])
        for register in chunk[2::2]:
            code("movw", register, chunk[0])
        code("mov", entries_left, entries)
        code("mov", distance, index)
        next_entry = code.mark("entry")
        code("subi", distance, 1)
        code("sbc", mask, mask)
        for register in chunk:
            code("LOAD_FLASH", R[0], "Z+")
            code("and", R[0], mask)
            code("or", register, R[0])
        code.chain("add", "adc", [ZL, ZH], [stride, R[1]])
        with code.only_if("MOTE_FAR_FLASH"):
            code("in", R[0], "IO_RAMPZ")
            code("adc", R[0], R[1])
            code("out", "IO_RAMPZ", R[0])
        code("dec", entries_left)
        code("brne", next_entry)
        for register in chunk:
            code("st", "X+", register)
        code("adiw", column, len(chunk))
        code("adc", far_column, R[1])
        code("subi", chunks_left, len(chunk))
        code("brne", next_chunk)
        with code.only_if("MOTE_FAR_FLASH"):
            code("out", "IO_RAMPZ", R[1])
    code("ret")
    return code


def loop_kernels() -> list[Routine]:
    return [_mul_add(), _combine(), _transform(), _table_scan()]
