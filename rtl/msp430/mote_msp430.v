// The classic MSP430 CPU, with TI's cycle counts. docs/hardware/msp430-core.md is its manual.
// The bus has no wait states: i_data answers a read in the next cycle, and is ignored otherwise.
`default_nettype none
module mote_msp430 #(
    parameter GATED  = 1,
    parameter MULACC = 0   // adds the instructions of mote_msp430_mulacc
) (
    input  wire        i_clk,
    input  wire        i_reset,
    // The bus
    output wire        o_select,
    output wire [1:0]  o_write,        // one bit for each byte
    output wire [15:1] o_address,
    output wire [15:0] o_data,
    input  wire [15:0] i_data,
    // Line n has its vector at 0xFFE0 + 2n. The highest wins, and line 14 ignores GIE.
    input  wire [14:0] i_interrupts,
    output wire [14:0] o_acknowledge,  // the line whose entry starts in the next cycle
    // Progress
    output wire        o_first,        // i_data is the first word of an instruction
    output wire        o_last,         // an instruction, an entry or a cycle of sleep ends
    output wire        o_stopped       // by an illegal word just below PC, until a reset
);
  wire [15:0] kept_word, its_constant, source_value, target_value, held, result, vector;
  wire [15:1] pc;
  wire [3:0] its_source, its_target, its_operation, source, target, operation, flags, new_flags;
  wire [2:0] step;
  wire [1:0] its_mode;
  wire is_illegal, is_shift, is_push, is_call, is_reti, is_to_memory, is_byte;
  wire it_loads, it_stores, it_sets_flags, late_fetch;
  wire from_bus, from_held, hold, onto_bus, byte_wide, store, set_flags, advance;
  wire at_target, at_result, at_previous, at_vector, read, write, gie, cpu_off, interrupt;
  wire [63:0] accumulator, accumulated;
  wire [3:0] extended_source, extended_target;
  wire extended, extended_access, extended_falling, extended_write, extended_store, accumulate;

  // Control
  wire fetch = o_last && !interrupt && !cpu_off;
  mote_register #(.GATED(GATED)) instruction (
      .i_clk(i_clk),
      .i_enable(o_first),
      .i_data(i_data),
      .o_data(kept_word)
  );
  wire [15:0] word = o_first ? i_data : kept_word;
  mote_msp430_decoder decoder (
      .i_word(word),
      .i_flags(flags),
      .o_illegal(is_illegal),
      .o_shift(is_shift),
      .o_push(is_push),
      .o_call(is_call),
      .o_reti(is_reti),
      .o_source(its_source),
      .o_mode(its_mode),
      .o_constant(its_constant),
      .o_target(its_target),
      .o_to_memory(is_to_memory),
      .o_operation(its_operation),
      .o_byte(is_byte),
      .o_loads(it_loads),
      .o_stores(it_stores),
      .o_sets_flags(it_sets_flags),
      .o_late_fetch(late_fetch)
  );
  mote_msp430_sequencer sequencer (
      .i_clk(i_clk),
      .i_reset(i_reset),
      .o_first(o_first),
      .o_last(o_last),
      .o_stopped(o_stopped),
      .i_interrupt(interrupt),
      .i_fetch(fetch),
      .i_illegal(is_illegal),
      .i_shift(is_shift),
      .i_push(is_push),
      .i_call(is_call),
      .i_reti(is_reti),
      .i_source(its_source),
      .i_mode(its_mode),
      .i_target(its_target),
      .i_to_memory(is_to_memory),
      .i_operation(its_operation),
      .i_byte(is_byte),
      .i_loads(it_loads),
      .i_stores(it_stores),
      .i_sets_flags(it_sets_flags),
      .i_late_fetch(late_fetch),
      .i_extended(extended),
      .i_extended_source(extended_source),
      .i_extended_target(extended_target),
      .i_extended_access(extended_access),
      .i_extended_falling(extended_falling),
      .i_extended_write(extended_write),
      .i_extended_store(extended_store),
      .o_source(source),
      .o_from_bus(from_bus),
      .o_from_held(from_held),
      .o_hold(hold),
      .o_step(step),
      .o_target(target),
      .o_onto_bus(onto_bus),
      .o_operation(operation),
      .o_byte(byte_wide),
      .o_store(store),
      .o_set_flags(set_flags),
      .o_advance(advance),
      .o_at_target(at_target),
      .o_at_result(at_result),
      .o_at_previous(at_previous),
      .o_at_vector(at_vector),
      .o_read(read),
      .o_write(write)
  );
  mote_msp430_interrupts interrupts (
      .i_clk(i_clk),
      .i_reset(i_reset),
      .i_lines(i_interrupts),
      .i_gie(gie),
      .i_last(o_last),
      .o_taken(interrupt),
      .o_acknowledge(o_acknowledge),
      .o_vector(vector)
  );

  // The bus. A classic write always follows the cycle that found its address.
  reg [15:0] previous;
  wire [15:0] address = at_target ? target_value : at_result ? result : at_previous ? previous
                      : at_vector ? vector : {pc, 1'b0};
  always @(posedge i_clk) previous <= address;
  assign o_select = !i_reset && (fetch || read || write);
  assign o_write = !write ? 2'b00 : !byte_wide ? 2'b11 : previous[0] ? 2'b10 : 2'b01;
  assign o_address = address[15:1];
  assign o_data = extended ? accumulator[15:0]
                           : {byte_wide ? result[7:0] : result[15:8], result[7:0]};
  wire [15:0] loaded = {i_data[15:8], is_byte && previous[0] ? i_data[15:8] : i_data[7:0]};

  // The data path
  wire [15:0] operand = from_bus ? loaded : from_held ? held
                      : source_value | (o_first ? its_constant : 16'b0);
  mote_register #(.GATED(GATED)) holder (
      .i_clk(i_clk),
      .i_enable(hold),
      .i_data(operand),
      .o_data(held)
  );
  mote_msp430_alu alu (
      .i_operation(operation),
      .i_byte(byte_wide),
      .i_source(step != 0 ? {{13{step[2]}}, step} : operand),
      .i_target(onto_bus ? loaded : target_value),
      .i_carry(flags[0]),
      .o_result(result),
      .o_flags(new_flags)
  );
  mote_msp430_registers #(.GATED(GATED)) registers (
      .i_clk(i_clk),
      .i_reset(i_reset),
      .i_source(source),
      .o_source(source_value),
      .i_target(target),
      .o_target(target_value),
      .i_store(store),
      .i_result(result),
      .o_accumulator(accumulator),
      .i_accumulate(accumulate),
      .i_accumulator(accumulated),
      .o_pc(pc),
      .i_advance(fetch || advance),
      .i_set_flags(set_flags),
      .i_flags(new_flags),
      .o_flags(flags),
      .i_clear(at_vector),
      .o_gie(gie),
      .o_cpu_off(cpu_off)
  );

  generate
    if (MULACC != 0) begin : with_mulacc
      mote_msp430_mulacc #(.GATED(GATED)) extension (
          .i_clk(i_clk),
          .i_reset(i_reset),
          .i_first(o_first),
          .i_word(word),
          .o_active(extended),
          .o_source(extended_source),
          .o_target(extended_target),
          .o_access(extended_access),
          .o_falling(extended_falling),
          .o_write(extended_write),
          .o_store(extended_store),
          .i_source(source_value),
          .i_target(target_value),
          .i_data(i_data),
          .i_accumulator(accumulator),
          .o_accumulate(accumulate),
          .o_accumulator(accumulated)
      );
    end else begin : classic
      wire [47:0] unused_accumulator = accumulator[63:16];
      assign {extended, extended_source, extended_target, extended_access} = 0;
      assign {extended_falling, extended_write, extended_store, accumulate, accumulated} = 0;
    end
  endgenerate
endmodule
`default_nettype wire
