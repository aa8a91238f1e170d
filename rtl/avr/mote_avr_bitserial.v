// Multiplies modulo one prime p = 2^BITS - c, a bit in each cycle, from the top bit down.
// The multiplicand A is r0 to r23, and above them the Extension register. The product grows in the
// Work register, which has two spare bits. Each operation first folds those down, as multiples of c.
`default_nettype none
module mote_avr_bitserial #(
    parameter BITS  = 256,  // 160, 192, 224 or 256
    parameter GATED = 1
) (
    input  wire         i_clk,
    input  wire         i_clear,          // Work and Extension
    input  wire [191:0] i_registers,
    input  wire [7:0]   i_byte,
    input  wire         i_to_extension,   // it enters at the top, and the rest moves down
    input  wire         i_to_work,        // likewise
    input  wire         i_to_multiplier,  // Work = 2 Work + bit A, in this cycle and seven more
    input  wire         i_add,            // Work += A
    input  wire         i_fold,           // two of these leave the spare bits at 0
    input  wire         i_from_work,      // o_byte leaves, and the rest moves down
    input  wire         i_invert,         // the bytes that enter and leave Work
    output wire [7:0]   o_byte
);
  localparam [257:0] ONE = 1;
  localparam [257:0] WIDE_C = BITS == 160 ? (ONE << 31) + 1 : BITS == 192 ? (ONE << 64) + 1 :
      BITS == 224 ? (ONE << 96) - 1 : (ONE << 224) - (ONE << 192) - (ONE << 96) + 1;
  localparam [BITS+1:0] C = WIDE_C[BITS+1:0], C2 = C << 1, C3 = C2 + C, C4 = C << 2;

  wire [BITS-1:0] a;
  generate
    if (BITS > 192) begin : extended
      assign a[191:0] = i_registers;
      mote_register #(.W(BITS - 192), .GATED(GATED)) extension (
          .i_clk(i_clk),
          .i_enable(i_clear || i_to_extension),
          .i_data(i_clear ? 0 : {i_byte, a[BITS-1:200]}),
          .o_data(a[BITS-1:192])
      );
    end else begin : plain
      assign a = i_registers[BITS-1:0];
      wire unused = &{1'b0, i_to_extension, i_registers};
    end
  endgenerate

  // The multiplier's waiting bits, and then a 1 that marks their end
  wire [7:0] waiting;
  wire stepping = i_to_multiplier || waiting[6:0] != 0;
  wire [8:0] bits = i_to_multiplier ? {i_byte, 1'b1} : {waiting, 1'b0};
  mote_register #(.W(8), .GATED(GATED)) multiplier (
      .i_clk(i_clk),
      .i_enable(i_clear || stepping),
      .i_data(i_clear ? 8'b0 : bits[7:0]),
      .o_data(waiting)
  );

  // Work stays below 2^(BITS+1) + 4c, so at most 4 lies above the low bits of its double.
  wire [BITS+1:0] work;
  wire computing = stepping || i_add || i_fold, shifting = i_to_work || i_from_work;
  wire [BITS+2:0] start = stepping ? {work, 1'b0} : computing ? {1'b0, work} : 0;
  wire [BITS+1:0] folded = start[BITS+2] ? C4 :
      start[BITS+1] ? (start[BITS] ? C3 : C2) : (start[BITS] ? C : 0);
  wire [BITS-1:0] addend = (stepping ? bits[8] : i_add) ? a : 0;
  wire [BITS+1:0] sum = {2'b0, start[BITS-1:0]} + {2'b0, addend} + folded;

  wire [7:0] entering = i_to_work ? i_byte ^ {8{i_invert}} : 8'b0;
  mote_register #(.W(BITS + 2), .GATED(GATED)) product (
      .i_clk(i_clk),
      .i_enable(i_clear || computing || shifting),
      .i_data(i_clear ? 0 : computing ? sum : {2'b0, entering, work[BITS-1:8]}),
      .o_data(work)
  );
  assign o_byte = work[7:0] ^ {8{i_invert}};
endmodule
`default_nettype wire
