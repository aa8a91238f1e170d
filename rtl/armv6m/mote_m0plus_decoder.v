// Says what an instruction does. An exception's stacking, vector and unstacking are decoded as
// transfers of several registers. The ALU adds operands a and b, which are 0 unless asked for.
`default_nettype none
module mote_m0plus_decoder #(
    parameter MULACC = 0
) (
    input  wire [15:0] i_opcode,
    input  wire [15:0] i_suffix,      // the second half of a wide instruction, with i_second
    input  wire        i_second,
    input  wire        i_stacking,
    input  wire        i_vectoring,
    input  wire        i_unstacking,
    input  wire        i_in_handler,
    input  wire        i_process,     // thread mode has the process stack
    input  wire [3:0]  i_flags,       // N, Z, C, V
    // Registers. Number 16 is the special register that the suffix names.
    output reg  [3:0]  o_a,
    output reg  [4:0]  o_b,
    output reg  [3:0]  o_target,
    output reg         o_writes,
    output reg         o_banked,      // the suffix chooses the stack pointer
    // The ALU
    output reg         o_uses_a,
    output reg         o_uses_b,
    output reg         o_indexed,     // b is the register in bits 8 to 6
    output reg  [31:0] o_immediate,   // is ORed into b
    output reg         o_aligned,     // a loses bit 1
    output reg         o_invert,
    output reg         o_carry,
    output reg  [1:0]  o_operation,
    output reg         o_sets_nz,
    output reg         o_sets_cv,
    // Results that are not the ALU's
    output reg         o_shifts,
    output reg  [1:0]  o_shift,
    output reg         o_extends,
    output reg         o_reverses,
    output reg         o_multiplies,
    output reg         o_accumulates,
    output reg         o_links,
    // Memory
    output reg         o_loads,
    output reg         o_stores,
    output reg  [1:0]  o_size,        // the logarithm of its bytes
    output reg         o_signed,
    output reg  [12:0] o_list,        // xPSR, PC, LR, SP, r12, r7 to r0
    output reg         o_from_base,   // the first address is a, and not the sum
    output reg         o_late,        // the base is written in the last cycle
    // Control
    output reg         o_jumps,
    output reg         o_exchanges,   // bit 0 of the destination must be set
    output reg         o_wide,
    output reg         o_sets_special,
    output reg         o_sets_mask,
    output reg         o_calls,       // svc
    output reg         o_waits,
    output reg         o_signals,     // sev
    output reg         o_undefined
);
  localparam [3:0] SP = 13, LR = 14, PC = 15;
  localparam [4:0] SPECIAL = 16;
  localparam [1:0] ADD = 0, AND = 1, XOR = 2, OR = 3;
  localparam [1:0] LSL = 0, LSR = 1, ASR = 2, ROR = 3;
  localparam [1:0] BYTE = 0, HALF = 1, WORD = 2;
  localparam [12:0] FRAME = 13'b1_1101_0000_1111;

  wire [15:0] op = i_opcode;
  wire [3:0] at_0 = {1'b0, op[2:0]}, at_3 = {1'b0, op[5:3]}, at_8 = {1'b0, op[10:8]};
  wire [3:0] any_0 = {op[7], op[2:0]};
  wire [31:0] words = {22'b0, op[7:0], 2'b0};

  wire n = i_flags[3], z = i_flags[2], c = i_flags[1], v = i_flags[0];
  wire [7:0] conditions = {1'b1, !z && n == v, n == v, c && !z, v, n, c, z};
  wire holds = conditions[op[11:9]] != op[8];

  // Bit 8 is LR or PC in push and pop, and part of the base in stm and ldm.
  wire [8:0] listed = {op[8] && !op[14], op[7:0]};
  reg [3:0] count;
  integer place;
  always @* begin
    count = 0;
    for (place = 0; place < 9; place = place + 1) count = count + {3'b0, listed[place]};
  end

  wire [7:0] special = i_suffix[7:0];
  wire is_stack = special[7:1] == 7'd4;
  wire is_special = special < 8 || is_stack || special == 16 || special == 20;
  wire [1:0] far = {i_suffix[13] == op[10], i_suffix[11] == op[10]};

  always @* begin
    {o_a, o_b, o_target} = {at_3, 1'b0, at_3, at_0};
    {o_writes, o_banked, o_uses_a, o_uses_b, o_indexed, o_aligned, o_invert, o_carry} = 0;
    {o_immediate, o_operation, o_sets_nz, o_sets_cv} = {32'b0, ADD, 2'b0};
    {o_shifts, o_shift, o_extends, o_reverses, o_multiplies, o_accumulates, o_links} = 0;
    {o_loads, o_stores, o_size, o_signed, o_list, o_from_base, o_late} = {2'b0, WORD, 16'b0};
    {o_jumps, o_exchanges, o_wide, o_sets_special, o_sets_mask} = 0;
    {o_calls, o_waits, o_signals, o_undefined} = 0;

    if (i_stacking) begin
      {o_a, o_target, o_writes, o_uses_a, o_stores} = {SP, SP, 3'b111};
      {o_list, o_immediate} = {FRAME, -32'd32};
    end else if (i_vectoring) begin
      // LR takes EXC_RETURN. A reset also loads SP.
      {o_target, o_writes, o_loads} = {LR, 2'b11};
      o_immediate = {29'h1FFF_FFFF, i_process, 2'b01};
      o_list = {3'b010, !i_in_handler, 9'b0};
    end else if (i_unstacking) begin
      {o_a, o_target, o_list, o_loads, o_from_base, o_late} = {SP, SP, FRAME, 3'b111};
    end else casez (op)
      16'b0001_1???_????_????: begin  // adds, subs: three operands
        {o_writes, o_uses_a, o_sets_nz, o_sets_cv} = 4'b1111;
        {o_invert, o_carry, o_indexed} = {op[9], op[9], !op[10]};
        o_immediate[2:0] = op[10] ? op[8:6] : 3'b0;
      end
      16'b0000_????_????_????, 16'b0001_0???_????_????: begin  // lsls, lsrs, asrs: by a constant
        {o_writes, o_sets_nz, o_shifts, o_shift} = {3'b111, op[12:11]};
        o_immediate[5:0] = {op[10:6] == 0 && op[12:11] != LSL, op[10:6]};
      end
      16'b001?_????_????_????: begin  // movs, cmp, adds, subs: a byte
        {o_a, o_target, o_immediate[7:0]} = {at_8, at_8, op[7:0]};
        {o_writes, o_sets_nz, o_invert, o_carry} = {op[12:11] != 1, 1'b1, op[11], op[11]};
        {o_uses_a, o_sets_cv} = {2{op[12:11] != 0}};
      end
      16'b0100_00??_????_????: begin
        {o_a, o_writes, o_uses_a, o_uses_b, o_sets_nz} = {at_0, 4'b1111};
        case (op[9:6])
          0: o_operation = AND;
          1: o_operation = XOR;
          2: {o_shifts, o_shift, o_uses_a} = {1'b1, LSL, 1'b0};
          3: {o_shifts, o_shift, o_uses_a} = {1'b1, LSR, 1'b0};
          4: {o_shifts, o_shift, o_uses_a} = {1'b1, ASR, 1'b0};
          5: {o_sets_cv, o_carry} = {1'b1, c};  // adcs
          6: {o_sets_cv, o_invert, o_carry} = {2'b11, c};  // sbcs
          7: {o_shifts, o_shift, o_uses_a} = {1'b1, ROR, 1'b0};
          8: {o_operation, o_writes} = {AND, 1'b0};  // tst
          9: {o_sets_cv, o_invert, o_carry, o_uses_a} = 4'b1110;  // rsbs
          10: {o_sets_cv, o_invert, o_carry, o_writes} = 4'b1110;  // cmp
          11: {o_sets_cv, o_writes} = 2'b10;  // cmn
          12: o_operation = OR;
          13: {o_multiplies, o_uses_a, o_uses_b} = 3'b100;
          14: {o_operation, o_invert} = {AND, 1'b1};  // bics
          15: {o_invert, o_uses_a} = 2'b10;  // mvns
        endcase
      end
      16'b0100_01??_????_????: begin
        {o_a, o_b, o_target, o_uses_a, o_uses_b} = {any_0, 1'b0, op[6:3], any_0, !op[9], 1'b1};
        case (op[9:8])
          1: {o_sets_nz, o_sets_cv, o_invert, o_carry} = 4'b1111;  // cmp
          3: begin  // bx, blx
            {o_jumps, o_exchanges, o_target, o_writes, o_links} = {2'b11, LR, op[7], op[7]};
            o_undefined = op[2:0] != 0;
          end
          default: {o_jumps, o_writes} = {any_0 == PC, any_0 != PC};  // add, mov
        endcase
      end
      16'b0100_1???_????_????: begin  // ldr: a literal
        {o_a, o_target, o_immediate, o_uses_a, o_aligned, o_loads} = {PC, at_8, words, 3'b111};
      end
      16'b0101_????_????_????: begin  // loads and stores: two registers
        {o_b, o_uses_a, o_indexed} = {1'b0, at_0, 2'b11};
        {o_stores, o_loads, o_signed} = {op[11:9] < 3, op[11:9] >= 3, op[10:9] == 3};
        o_size = op[10:9] == 0 ? WORD : op[10:9] == 1 || op[11:9] == 7 ? HALF : BYTE;
      end
      16'b011?_????_????_????, 16'b1000_????_????_????: begin  // loads and stores: an offset
        {o_b, o_uses_a, o_loads, o_stores} = {1'b0, at_0, 1'b1, op[11], !op[11]};
        o_size = op[15] ? HALF : op[12] ? BYTE : WORD;
        o_immediate[6:0] = {2'b0, op[10:6]} << o_size;
      end
      16'b1001_????_????_????: begin  // ldr, str: on the stack
        {o_a, o_b, o_target, o_immediate} = {SP, 1'b0, at_8, at_8, words};
        {o_uses_a, o_loads, o_stores} = {1'b1, op[11], !op[11]};
      end
      16'b1010_????_????_????: begin  // adr, add: an address on the stack
        {o_a, o_target, o_immediate} = {op[11] ? SP : PC, at_8, words};
        {o_writes, o_uses_a, o_aligned} = 3'b111;
      end
      16'b1011_0000_????_????: begin  // add, sub: SP
        {o_a, o_target, o_immediate[8:2]} = {SP, SP, op[6:0]};
        {o_writes, o_uses_a, o_invert, o_carry} = {2'b11, op[7], op[7]};
      end
      16'b1011_0010_????_????: begin  // sxth, sxtb, uxth, uxtb
        {o_writes, o_extends, o_size, o_signed} = {2'b11, op[6] ? BYTE : HALF, !op[7]};
      end
      16'b1011_?10?_????_????: begin  // push, pop
        {o_a, o_target, o_writes, o_uses_a, o_immediate[5:2]} = {SP, SP, 2'b11, count};
        {o_loads, o_from_base, o_stores, o_invert, o_carry} = {{2{op[11]}}, {3{!op[11]}}};
        o_list = {1'b0, op[8] && op[11], op[8] && !op[11], 2'b0, op[7:0]};
        o_undefined = listed == 0;
      end
      16'b1011_0110_011?_0010: o_sets_mask = 1;  // cpsie, cpsid
      16'b1011_0111_????_????, 16'b1011_1000_????_????: begin  // mulshift, mulacc
        {o_a, o_b, o_target} = {op[3:0], 1'b0, op[7:4], op[3:0]};
        if (MULACC != 0) {o_multiplies, o_accumulates, o_writes} = {2'b11, op[8]};
        o_undefined = MULACC == 0 || (op[3:0] >= 10 && op[3:0] != LR);
      end
      16'b1011_1010_????_????: begin  // rev, rev16, revsh
        {o_writes, o_reverses, o_shift, o_undefined} = {2'b11, op[7:6], op[7:6] == 2};
      end
      16'b1011_1111_????_0000: begin  // nop, yield, wfe, wfi, sev
        {o_waits, o_signals} = {op[7:5] == 1, op[7:4] == 4};
      end
      16'b1100_????_????_????: begin  // stm, ldm. A loaded base overwrites its own advance.
        {o_a, o_target, o_uses_a, o_from_base, o_immediate[5:2]} = {at_8, at_8, 2'b11, count};
        {o_loads, o_writes, o_stores, o_late} = {{2{op[11]}}, {2{!op[11]}}};
        {o_list[7:0], o_undefined} = {op[7:0], listed == 0};
      end
      16'b1101_????_????_????: begin  // conditional branches, udf, svc
        {o_a, o_uses_a, o_immediate} = {PC, 1'b1, {24{op[7]}}, op[6:0], 1'b0};
        if (op[11:9] == 7) {o_calls, o_undefined} = {op[8], !op[8]};
        else o_jumps = holds;
      end
      16'b1110_0???_????_????: begin  // b
        {o_a, o_uses_a, o_jumps, o_immediate} = {PC, 2'b11, {21{op[10]}}, op[9:0], 1'b0};
      end
      16'b1111_0???_????_????: begin
        o_wide = 1;
        if (i_second) casez ({op[10:0], i_suffix[15:4]})
          23'b???_????_????_11?1_????_????: begin  // bl
            {o_a, o_target, o_uses_a, o_jumps, o_writes, o_links} = {PC, LR, 4'b1111};
            o_immediate = {{8{op[10]}}, far, op[9:0], i_suffix[10:0], 1'b0};
          end
          23'b011_1000_????_1000_1000_????: begin  // msr
            {o_b, o_target, o_uses_b, o_sets_special} = {1'b0, op[3:0], SP, 2'b11};
            {o_writes, o_banked} = {is_stack, is_stack};
            o_undefined = !is_special || op[3:0] == SP || op[3:0] == PC;
          end
          23'b011_1110_1111_1000_????_????: begin  // mrs
            {o_b, o_target} = {is_stack ? {1'b0, SP} : SPECIAL, i_suffix[11:8]};
            {o_writes, o_uses_b, o_banked} = {2'b11, is_stack};
            o_undefined = !is_special || o_target == SP || o_target == PC;
          end
          23'b011_1011_1111_1000_1111_01??: o_undefined = i_suffix[5:4] == 3;  // dsb, dmb, isb
          default: o_undefined = 1;
        endcase
      end
      default: o_undefined = 1;
    endcase
  end
endmodule
`default_nettype wire
