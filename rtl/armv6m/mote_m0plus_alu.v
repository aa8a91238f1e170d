// Adds, or combines bit by bit.
`default_nettype none
module mote_m0plus_alu (
    input  wire [31:0] i_a,
    input  wire [31:0] i_b,
    input  wire        i_invert,     // b
    input  wire        i_carry,
    input  wire [1:0]  i_operation,
    output wire [31:0] o_sum,
    output wire [31:0] o_result,
    output wire        o_carry,
    output wire        o_overflow
);
  localparam [1:0] ADD = 0;  // Otherwise bit 0 asks for AND, bit 1 for XOR, and both for OR.

  wire [31:0] b = i_b ^ {32{i_invert}};
  assign {o_carry, o_sum} = {1'b0, i_a} + {1'b0, b} + {32'b0, i_carry};
  assign o_overflow = i_a[31] == b[31] && o_sum[31] != b[31];
  assign o_result = (o_sum & {32{i_operation == ADD}}) | (i_a & b & {32{i_operation[0]}})
      | ((i_a ^ b) & {32{i_operation[1]}});
endmodule
`default_nettype wire
