// An ARMv6-M core with the Cortex-M0+'s timing. docs/hardware/m0plus-core.md describes it.
`default_nettype none
module mote_m0plus #(
    parameter MULACC = 0,
    parameter LINES = 8,   // 1 to 32
    parameter GATED = 1
) (
    input  wire             i_clk,
    input  wire             i_reset,
    input  wire [31:8]      i_vectors,      // the address of the vector table
    // The bus. A read's data, and any access's error, come in the next cycle.
    output wire             o_select,
    output wire             o_fetch,        // of instructions, whose errors are ignored
    output wire [3:0]       o_write,        // one bit for each byte
    output wire [31:2]      o_address,
    output wire [31:0]      o_data,
    input  wire [31:0]      i_data,
    input  wire             i_error,
    input  wire [LINES-1:0] i_interrupts,
    output wire [LINES-1:0] o_acknowledge,
    output wire [31:1]      o_pc,
    output wire             o_first,        // cycle of the instruction at o_pc
    output wire             o_sleeping,
    output wire             o_stopped       // by the instruction at o_pc
);
  localparam [4:0] PC = 15, XPSR = 16;
  localparam [7:0] PRIMASK = 16, CONTROL = 20;

  // The sequencer's
  wire stacking, vectoring, unstacking, entering, starting, second, transferring, jumping;
  wire refilling, last;
  // The decoder's
  wire [31:0] immediate;
  wire [12:0] list;
  wire [4:0] b_number;
  wire [3:0] a_number, target;
  wire [1:0] operation, shift, size;
  wire writes, banked, uses_a, uses_b, indexed, aligned, invert, carry, sets_nz, sets_cv, shifts;
  wire extends_a, reverses, multiplies, accumulates, links, loads, stores, is_signed, from_base;
  wire late, jumps, exchanges, wide, sets_special, sets_mask, calls, waits, signals, undefined;
  // The other units'
  wire [95:0] total, new_total;
  wire [31:0] a, register_b, index, sum, combined, shifted, product, loaded;
  wire [31:1] ahead, following;
  wire [31:2] previous_address;
  wire [15:0] opcode, suffix;
  wire [5:0] exception;
  wire [4:0] next, previous;
  wire [3:0] flags;
  wire sum_carry, overflow, shift_sets_carry, shift_carry, more, unaligned, wants_word;
  wire in_handler, masked, on_process, preempted, wakes;

  // What this cycle does, unless it meets a fault.
  wire acting = starting || second;
  wire accessing = (starting && (loads || stores)) || (transferring && more);
  wire arriving = transferring && loads;
  wire pc_arrives = arriving && previous == PC;
  wire xpsr_arrives = arriving && previous == XPSR;
  wire writes_base = transferring && late && !more;
  wire branches = acting && jumps;

  wire [31:0] destination = pc_arrives ? i_data : sum;
  wire checks_state = (acting && exchanges) || (pc_arrives && !unstacking);
  wire returning = checks_state && in_handler && !links && !vectoring && &destination[31:28];
  wire fault = (acting && undefined) || (accessing && unaligned) || (transferring && i_error)
      || (checks_state && !destination[0]) || (xpsr_arrives && !i_data[24])
      || (returning && (!destination[3] || destination[1]))
      || (acting && calls && (masked || in_handler));
  wire sound = !fault && !i_reset;
  wire acts = acting && sound;

  // Operands
  reg padded;  // Stacking skipped a word, to align the frame to 8 bytes.
  always @(posedge i_clk) if (entering) padded <= a[2];
  wire [7:0] special = suffix[7:0];
  wire names_psr = special < 8;
  wire [31:0] special_value = stacking ? {flags, 4'b0001, 14'b0, padded, 9'b0} : {
    flags & {4{names_psr && !special[2]}},
    22'b0,
    (exception & {6{names_psr && special[0]}})
        | {4'b0, special == CONTROL && on_process, special == PRIMASK && masked}
  };
  wire [4:0] b_read = stores && list != 0 ? next : b_number;
  wire [31:0] b = b_read[4] ? special_value : register_b;
  wire [31:0] left = transferring ? {previous_address, 2'b0}
      : a & {32{uses_a}} & ~{29'b0, stacking, aligned, 1'b0};
  wire [31:0] right = transferring ? 4 : (b & {32{uses_b}}) | (index & {32{indexed}}) | immediate;

  // Results. A unit that is idle gives 0, but for the ALU.
  wire from_alu = writes_base || (acting && !shifts && !links);
  wire [31:0] result = (combined & {32{from_alu}}) | shifted | product | loaded
      | ({following, 1'b1} & {32{links}}) | {29'b0, xpsr_arrives && i_data[9], 2'b0};
  wire loads_register = arriving && !pc_arrives && !xpsr_arrives;

  wire sets_psr = sets_special && names_psr && !special[2];
  wire [1:0] new_cv = sets_cv ? {sum_carry, overflow}
      : {shift_sets_carry ? shift_carry : flags[1], flags[0]};
  wire [3:0] new_flags = xpsr_arrives ? i_data[31:28]
      : sets_psr ? register_b[31:28] : {result[31], result == 0, new_cv};
  mote_register #(.W(4), .GATED(GATED)) status (
      .i_clk(i_clk),
      .i_enable(i_reset || xpsr_arrives || (acts && (sets_nz || sets_psr))),
      .i_data(i_reset ? 4'b0 : new_flags),
      .o_data(flags)
  );

  // The bus
  wire [31:0] data_address = starting && vectoring ? {i_vectors, exception, 2'b0}
      : starting && from_base ? a : sum;
  assign o_fetch = sound && (jumping || wants_word || branches) && !returning;
  assign o_select = o_fetch || (sound && accessing);
  assign o_address = accessing || branches ? data_address[31:2]
      : jumping ? o_pc[31:2] : ahead[31:2];

  mote_m0plus_sequencer sequencer (
      .i_clk(i_clk),
      .i_reset(i_reset),
      .i_wide(wide),
      .i_transfers(loads || stores),
      .i_jumps(jumps),
      .i_waits(waits),
      .i_more(more),
      .i_loads_pc(pc_arrives || xpsr_arrives),
      .i_returns(returning),
      .i_wakes(wakes),
      .i_preempted(preempted),
      .i_fault(fault),
      .o_stacking(stacking),
      .o_vectoring(vectoring),
      .o_unstacking(unstacking),
      .o_first(o_first),
      .o_entering(entering),
      .o_starting(starting),
      .o_second(second),
      .o_transferring(transferring),
      .o_jumping(jumping),
      .o_refilling(refilling),
      .o_sleeping(o_sleeping),
      .o_stopped(o_stopped),
      .o_last(last)
  );
  mote_m0plus_fetch #(.GATED(GATED)) fetch (
      .i_clk(i_clk),
      .i_fetching(o_fetch),
      .i_data(i_data),
      .i_last(last),
      .i_refilling(refilling),
      .i_second(second && !undefined),
      .i_jump(sound && (branches || pc_arrives) && !returning),
      .i_destination(destination[31:1]),
      .o_pc(o_pc),
      .o_ahead(ahead),
      .o_following(following),
      .o_wants_word(wants_word),
      .o_opcode(opcode),
      .o_suffix(suffix)
  );
  mote_m0plus_decoder #(.MULACC(MULACC)) decoder (
      .i_opcode(opcode),
      .i_suffix(suffix),
      .i_second(second),
      .i_stacking(stacking),
      .i_vectoring(vectoring),
      .i_unstacking(unstacking),
      .i_in_handler(in_handler),
      .i_process(on_process),
      .i_flags(flags),
      .o_a(a_number),
      .o_b(b_number),
      .o_target(target),
      .o_writes(writes),
      .o_banked(banked),
      .o_uses_a(uses_a),
      .o_uses_b(uses_b),
      .o_indexed(indexed),
      .o_immediate(immediate),
      .o_aligned(aligned),
      .o_invert(invert),
      .o_carry(carry),
      .o_operation(operation),
      .o_sets_nz(sets_nz),
      .o_sets_cv(sets_cv),
      .o_shifts(shifts),
      .o_shift(shift),
      .o_extends(extends_a),
      .o_reverses(reverses),
      .o_multiplies(multiplies),
      .o_accumulates(accumulates),
      .o_links(links),
      .o_loads(loads),
      .o_stores(stores),
      .o_size(size),
      .o_signed(is_signed),
      .o_list(list),
      .o_from_base(from_base),
      .o_late(late),
      .o_jumps(jumps),
      .o_exchanges(exchanges),
      .o_wide(wide),
      .o_sets_special(sets_special),
      .o_sets_mask(sets_mask),
      .o_calls(calls),
      .o_waits(waits),
      .o_signals(signals),
      .o_undefined(undefined)
  );
  mote_m0plus_registers #(.GATED(GATED)) registers (
      .i_clk(i_clk),
      .i_process(banked ? special[0] : on_process),
      .i_pc(stacking ? o_pc : ahead),
      .i_a(a_number),
      .o_a(a),
      .i_b(b_read[3:0]),
      .o_b(register_b),
      .i_index(opcode[8:6] & {3{indexed}}),
      .o_index(index),
      .i_write(sound && ((acting && writes) || loads_register || writes_base)),
      .i_target(loads_register ? previous[3:0] : target),
      .i_result(result),
      .i_accumulate(acts && accumulates),
      .i_total(new_total),
      .o_total(total)
  );
  mote_m0plus_alu alu (
      .i_a(left),
      .i_b(right),
      .i_invert(invert && !transferring),
      .i_carry(carry && !transferring),
      .i_operation(operation),
      .o_sum(sum),
      .o_result(combined),
      .o_carry(sum_carry),
      .o_overflow(overflow)
  );
  mote_m0plus_shifter shifter (
      .i_shifts(shifts),
      .i_reverses(reverses),
      .i_kind(shift),
      .i_value(a),
      .i_amount(right[7:0]),
      .o_result(shifted),
      .o_sets_carry(shift_sets_carry),
      .o_carry(shift_carry)
  );
  mote_m0plus_multiplier #(.MULACC(MULACC)) multiplier (
      .i_enable(multiplies),
      .i_a(a),
      .i_b(register_b),
      .i_b_number(b_number[3:0]),
      .i_accumulate(accumulates),
      .i_shift(accumulates && writes),
      .i_total(total),
      .o_total(new_total),
      .o_low(product)
  );
  mote_m0plus_transfer #(.GATED(GATED)) transfer (
      .i_clk(i_clk),
      .i_starting(starting),
      .i_list(list),
      .i_target(target),
      .i_access(accessing && sound),
      .i_stores(stores),
      .i_address(data_address),
      .i_size(size),
      .o_more(more),
      .o_next(next),
      .o_previous(previous),
      .o_address(previous_address),
      .o_unaligned(unaligned),
      .i_stored(b),
      .o_lanes(o_write),
      .o_data(o_data),
      .i_arriving(loads_register),
      .i_data(i_data),
      .i_extends(extends_a),
      .i_extended(a[15:0]),
      .i_signed(is_signed),
      .o_result(loaded)
  );
  wire sets_control = acts && sets_special && special == CONTROL && !in_handler;
  mote_m0plus_exceptions #(.LINES(LINES), .GATED(GATED)) exceptions (
      .i_clk(i_clk),
      .i_reset(i_reset),
      .i_interrupts(i_interrupts),
      .o_acknowledge(o_acknowledge),
      .i_last(last),
      .i_entering(entering),
      .i_calls(calls),
      .i_returns(returning && sound),
      .i_sets_mask(acts && (sets_mask || (sets_special && special == PRIMASK))),
      .i_mask(sets_mask ? opcode[4] : register_b[0]),
      .i_sets_process(sets_control || (returning && sound) || (starting && vectoring)),
      .i_process(returning ? destination[2] : sets_special && register_b[1]),
      .i_signals(signals),
      .i_awaits_event(o_sleeping && !opcode[4]),
      .o_number(exception),
      .o_in_handler(in_handler),
      .o_mask(masked),
      .o_process(on_process),
      .o_preempted(preempted),
      .o_wakes(wakes)
  );
endmodule
`default_nettype wire
