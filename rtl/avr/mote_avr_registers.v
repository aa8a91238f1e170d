// The 32 registers. A load's byte comes one cycle late, beside the next instruction: every read
// port shows it at once, and that instruction's own writes win over it. A reset clears nothing.
`default_nettype none
module mote_avr_registers #(
    parameter GATED = 1
) (
    input  wire         i_clk,
    // A byte, or a pair
    input  wire [4:0]   i_rd,
    output wire [7:0]   o_rd,
    input  wire [3:0]   i_rr_pair,
    output wire [15:0]  o_rr_pair,
    input  wire [1:0]   i_write,        // the odd register of a pair, and the even one
    input  wire [3:0]   i_write_pair,
    input  wire [15:0]  i_result,
    // One of the four top pairs. Its write wins over i_result.
    input  wire [1:0]   i_pair,
    output wire [15:0]  o_pointer,
    input  wire         i_set_pointer,
    input  wire [15:0]  i_pointer,
    // r2:r1:r0. So does this write.
    output wire [23:0]  o_product,
    input  wire [2:0]   i_set_product,
    input  wire [23:0]  i_product,
    // The last cycle's load
    input  wire         i_load,
    input  wire [4:0]   i_load_number,
    input  wire [7:0]   i_loaded,
    output wire [255:0] o_all           // without that load
);
  wire [31:0] loading = {31'b0, i_load} << i_load_number;
  wire [31:0] writing = {30'b0, i_write} << {i_write_pair, 1'b0};
  wire [31:0] special = {{6'b0, {2{i_set_pointer}}} << {i_pair, 1'b0}, 21'b0, i_set_product};

  function [7:0] newest(input [4:0] number, input [7:0] held);
    newest = i_load && i_load_number == number ? i_loaded : held;
  endfunction
  function [15:0] newest_pair(input [3:0] number, input [15:0] held);
    newest_pair = {newest({number, 1'b1}, held[15:8]), newest({number, 1'b0}, held[7:0])};
  endfunction

  wire [63:0] top = o_all[255:192];
  assign o_rd = newest(i_rd, o_all[{i_rd, 3'b0}+:8]);
  assign o_rr_pair = newest_pair(i_rr_pair, o_all[{i_rr_pair, 4'b0}+:16]);
  assign o_pointer = newest_pair({2'b11, i_pair}, top[{i_pair, 4'b0}+:16]);
  assign o_product = {newest(2, o_all[23:16]), newest_pair(0, o_all[15:0])};

  genvar n;
  generate
    for (n = 0; n < 32; n = n + 1) begin : general
      wire [7:0] own = n < 3 ? i_product[8*(n%3)+:8] : i_pointer[8*(n%2)+:8];
      mote_register #(.W(8), .GATED(GATED)) value (
          .i_clk(i_clk),
          .i_enable(special[n] || writing[n] || loading[n]),
          .i_data(special[n] ? own : writing[n] ? i_result[8*(n%2)+:8] : i_loaded),
          .o_data(o_all[8*n+:8])
      );
    end
  endgenerate
endmodule
`default_nettype wire
