// The next value of MULACC's 64-bit accumulator. The multiplier keeps its last two words, so a
// product needs only one new one, and its gates rest while other instructions run.
`default_nettype none
module mote_msp430_accumulator #(
    parameter GATED = 1
) (
    input  wire        i_clk,
    input  wire [15:0] i_factor,
    input  wire        i_new_factor,   // it counts from this cycle on
    input  wire [15:0] i_operand,
    input  wire        i_new_operand,  // likewise
    // One of i_multiply, i_add and i_shift
    input  wire        i_multiply,
    input  wire        i_signed,       // the factor is
    input  wire        i_double,       // an unsigned product
    input  wire        i_add,          // i_operand itself
    input  wire        i_subtract,     // with i_add
    input  wire        i_high,         // the product or operand goes one word higher
    input  wire        i_shift,        // down by a word, with the sign
    input  wire [63:0] i_accumulator,
    output wire [63:0] o_accumulator
);
  wire [15:0] last_factor, last_operand;
  mote_register #(.GATED(GATED)) kept_factor (
      .i_clk(i_clk),
      .i_enable(i_new_factor),
      .i_data(i_factor),
      .o_data(last_factor)
  );
  mote_register #(.GATED(GATED)) kept_operand (
      .i_clk(i_clk),
      .i_enable(i_new_operand),
      .i_data(i_operand),
      .o_data(last_operand)
  );
  wire [15:0] factor = i_new_factor ? i_factor : last_factor;
  wire [15:0] operand = i_new_operand ? i_operand : last_operand;

  // A negative factor stands for 2^16 less.
  wire [15:0] excess = operand & {16{i_signed && factor[15]}};
  wire [31:0] plain = {16'b0, factor} * {16'b0, operand};
  wire [16:0] upper = {1'b0, plain[31:16]} - {1'b0, excess};
  wire [31:0] product = {upper[15:0], plain[15:0]};

  wire negative = upper[16] || i_subtract;
  wire [15:0] word = (i_operand & {16{i_add}}) ^ {16{i_subtract}};
  wire [32:0] term = i_double ? {product, 1'b0}
                   : i_multiply ? {negative, product} : {{17{negative}}, word};
  wire [63:0] addend = i_high ? {{15{negative}}, term, {16{i_subtract}}} : {{31{negative}}, term};
  assign o_accumulator = i_shift ? {{16{i_accumulator[63]}}, i_accumulator[63:16]}
                                 : i_accumulator + addend + {63'b0, i_subtract};
endmodule
`default_nettype wire
