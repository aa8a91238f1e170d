// PC, the instruction in execution, and one fetched word. A word is fetched for every two
// instructions: as the upper half of one is taken in, the next is asked for.
`default_nettype none
module mote_m0plus_fetch #(
    parameter GATED = 1
) (
    input  wire        i_clk,
    input  wire        i_fetching,     // the bus asks for an instruction word
    input  wire [31:0] i_data,
    input  wire        i_last,         // take in the next instruction
    input  wire        i_refilling,    // which is at PC itself
    input  wire        i_second,       // PC passes a wide instruction
    input  wire        i_jump,
    input  wire [31:1] i_destination,
    output wire [31:1] o_pc,
    output wire [31:1] o_ahead,        // PC + 4
    output wire [31:1] o_following,    // the address after this instruction
    output wire        o_wants_word,   // at o_ahead
    output wire [15:0] o_opcode,
    output wire [15:0] o_suffix        // with i_second
);
  assign o_ahead = {o_pc[31:2] + 30'd1, o_pc[1]};
  assign o_following = i_second ? o_ahead : o_pc[1] ? {o_ahead[31:2], 1'b0} : {o_pc[31:2], 1'b1};
  mote_register #(.W(31), .GATED(GATED)) counter (
      .i_clk(i_clk),
      .i_enable(i_jump || i_second || (i_last && !i_refilling)),
      .i_data(i_jump ? i_destination : o_following),
      .o_data(o_pc)
  );

  reg arriving;
  always @(posedge i_clk) arriving <= i_fetching;
  wire [31:0] kept;
  mote_register #(.W(32), .GATED(GATED)) buffer (
      .i_clk(i_clk),
      .i_enable(arriving),
      .i_data(i_data),
      .o_data(kept)
  );
  assign o_suffix = o_pc[1] ? kept[15:0] : kept[31:16];

  wire upper = o_pc[1] == i_refilling;
  assign o_wants_word = i_second || (i_last && upper);
  mote_register #(.W(16), .GATED(GATED)) instruction (
      .i_clk(i_clk),
      .i_enable(i_last),
      .i_data(!arriving ? o_suffix : upper ? i_data[31:16] : i_data[15:0]),
      .o_data(o_opcode)
  );
endmodule
`default_nettype wire
