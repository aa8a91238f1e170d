// The sixteen registers: two are read in a cycle, and the second of them can be written.
// PC and SP are always even, and register 3 is always 0. A reset clears only SR.
`default_nettype none
module mote_msp430_registers #(
    parameter GATED = 1
) (
    input  wire        i_clk,
    input  wire        i_reset,
    input  wire [3:0]  i_source,
    output wire [15:0] o_source,
    input  wire [3:0]  i_target,
    output wire [15:0] o_target,
    input  wire        i_store,
    input  wire [15:0] i_result,
    // r4 to r7 as one number, for mote_msp430_mulacc
    output wire [63:0] o_accumulator,
    input  wire        i_accumulate,
    input  wire [63:0] i_accumulator,
    // PC
    output wire [15:1] o_pc,         // with this cycle's store
    input  wire        i_advance,    // PC becomes o_pc plus one word
    // SR
    input  wire        i_set_flags,  // a store to SR wins
    input  wire [3:0]  i_flags,      // V, N, Z, C
    output wire [3:0]  o_flags,
    input  wire        i_clear,      // all but SCG0, for an interrupt
    output wire        o_gie,
    output wire        o_cpu_off     // with this cycle's store
);
  localparam PC = 0, SP = 1, SR = 2, CG = 3;
  localparam GIE = 3, CPUOFF = 4, SCG0 = 6;

  wire [15:0] values[0:15];
  assign o_source = values[i_source];
  assign o_target = values[i_target];

  wire [15:1] pc, sp;
  wire store_pc = i_store && i_target == PC;
  assign o_pc = store_pc ? i_result[15:1] : pc;
  mote_register #(.W(15), .GATED(GATED)) counter (
      .i_clk(i_clk),
      .i_enable(store_pc || i_advance),
      .i_data(o_pc + {14'b0, i_advance}),
      .o_data(pc)
  );
  mote_register #(.W(15), .GATED(GATED)) stack (
      .i_clk(i_clk),
      .i_enable(i_store && i_target == SP),
      .i_data(i_result[15:1]),
      .o_data(sp)
  );

  wire [15:0] sr;
  wire store_sr = i_store && i_target == SR;
  wire clear = i_reset || i_clear;
  wire kept = sr[SCG0] && i_clear && !i_reset;
  wire [15:0] stored = (i_result & {16{!clear}}) | {9'b0, kept, 6'b0};
  mote_register #(.W(12), .GATED(GATED)) modes (
      .i_clk(i_clk),
      .i_enable(clear || store_sr),
      .i_data({stored[15:9], stored[7:3]}),
      .o_data({sr[15:9], sr[7:3]})
  );
  mote_register #(.W(4), .GATED(GATED)) flags (
      .i_clk(i_clk),
      .i_enable(clear || store_sr || i_set_flags),
      .i_data(clear || store_sr ? {stored[8], stored[2:0]} : i_flags),
      .o_data(o_flags)
  );
  assign {sr[8], sr[2:0]} = o_flags;
  assign o_gie = sr[GIE];
  assign o_cpu_off = store_sr ? i_result[CPUOFF] : sr[CPUOFF];

  assign values[PC] = {pc, 1'b0};
  assign values[SP] = {sp, 1'b0};
  assign values[SR] = sr;
  assign values[CG] = 0;
  assign o_accumulator = {values[7], values[6], values[5], values[4]};
  genvar number;
  generate
    for (number = 4; number < 16; number = number + 1) begin : general
      wire accumulates = i_accumulate && number < 8;
      mote_register #(.GATED(GATED)) word (
          .i_clk(i_clk),
          .i_enable(accumulates || (i_store && i_target == number)),
          .i_data(accumulates ? i_accumulator[16*(number%4)+:16] : i_result),
          .o_data(values[number])
      );
    end
  endgenerate
endmodule
`default_nettype wire
