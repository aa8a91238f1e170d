// The one-cycle multiplier. With MULACC it gives all 64 bits, and adds them to a total of 96.
// When it is idle its operands are held at 0, and so is o_low.
`default_nettype none
module mote_m0plus_multiplier #(
    parameter MULACC = 0
) (
    input  wire        i_enable,
    input  wire [31:0] i_a,
    input  wire [31:0] i_b,
    input  wire [3:0]  i_b_number,    // when it accumulates, PC stands for 1 and SP for all ones
    input  wire        i_accumulate,
    input  wire        i_shift,       // the total loses its low word
    input  wire [95:0] i_total,
    output wire [95:0] o_total,
    output wire [31:0] o_low
);
  localparam [3:0] SP = 13, PC = 15;

  wire [31:0] a = i_a & {32{i_enable}};
  generate
    if (MULACC != 0) begin : wide
      wire one = i_accumulate && i_b_number == PC, ones = i_accumulate && i_b_number == SP;
      wire [31:0] b = (i_b & {32{i_enable && !one}}) | {32{ones}} | {31'b0, one};
      wire [31:0] lowest = i_total[31:0] & {32{i_accumulate}};
      wire [64:0] sum = {33'b0, a} * {33'b0, b} + {1'b0, i_total[63:32], lowest};
      wire [31:0] top = i_total[95:64] + {31'b0, sum[64]};
      assign o_total = i_shift ? {32'b0, top, sum[63:32]} : {top, sum[63:0]};
      assign o_low = sum[31:0];
    end else begin : narrow
      wire unused_extension = &{i_b_number, i_accumulate, i_shift, i_total, SP, PC};
      assign o_total = 0;
      assign o_low = a * (i_b & {32{i_enable}});
    end
  endgenerate
endmodule
`default_nettype wire
