// An 8-bit product, plus an addend. Its factors are held at 0 while it is not in use.
`default_nettype none
module mote_avr_multiplier (
    input  wire        i_enable,
    input  wire [7:0]  i_a,
    input  wire [7:0]  i_b,
    input  wire [1:0]  i_signed,      // a, b
    input  wire        i_fractional,  // doubles the low 16 bits
    input  wire [23:0] i_addend,
    output wire [23:0] o_result,      // a signed or fractional one has only 16 bits
    output wire        o_carry,
    output wire        o_zero
);
  wire [7:0] a = i_enable ? i_a : 8'd0, b = i_enable ? i_b : 8'd0;
  wire [7:0] excess = (i_signed[1] && a[7] ? b : 8'd0) + (i_signed[0] && b[7] ? a : 8'd0);
  wire [15:0] product = a * b;
  wire [23:0] sum = {8'b0, product[15:8] - excess, product[7:0]} + i_addend;
  assign o_result = {sum[23:16], i_fractional ? {sum[14:0], 1'b0} : sum[15:0]};
  assign o_carry = sum[15];
  assign o_zero = o_result[15:0] == 0;
endmodule
`default_nettype wire
