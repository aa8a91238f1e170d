// Walks a list of registers, lowest first, and moves data to and from the bus's byte lanes.
`default_nettype none
module mote_m0plus_transfer #(
    parameter GATED = 1
) (
    input  wire        i_clk,
    input  wire        i_starting,
    input  wire [12:0] i_list,       // xPSR, PC, LR, SP, r12, r7 to r0; or 0 for i_target alone
    input  wire [3:0]  i_target,
    input  wire        i_access,
    input  wire        i_stores,
    input  wire [31:0] i_address,
    input  wire [1:0]  i_size,
    output wire        o_more,       // after the start: a register has had no access yet
    output reg  [4:0]  o_next,       // its number, where xPSR's is 16
    output wire [4:0]  o_previous,   // that of the last access
    output wire [31:2] o_address,    // likewise
    output wire        o_unaligned,
    // Stores
    input  wire [31:0] i_stored,
    output wire [3:0]  o_lanes,
    output wire [31:0] o_data,
    // Loads, and the instructions that extend a register. Without either, o_result is 0.
    input  wire        i_arriving,
    input  wire [31:0] i_data,
    input  wire        i_extends,
    input  wire [15:0] i_extended,
    input  wire        i_signed,
    output wire [31:0] o_result
);
  localparam [1:0] BYTE = 0, HALF = 1, WORD = 2;

  wire [12:0] waiting;
  wire [12:0] list = i_starting ? i_list : waiting;
  wire [1:0] lane;
  assign o_more = waiting != 0;
  integer place;
  always @* begin
    o_next = {1'b0, i_target};
    for (place = 12; place >= 0; place = place - 1)
      if (list[place]) o_next = place < 8 ? place[4:0] : place[4:0] + 5'd4;
  end
  mote_register #(.W(50), .GATED(GATED)) progress (
      .i_clk(i_clk),
      .i_enable(i_access),
      .i_data({list & (list - 13'd1), o_next, i_address}),
      .o_data({waiting, o_previous, o_address, lane})
  );

  assign o_unaligned = (i_size != BYTE && i_address[0]) || (i_size == WORD && i_address[1]);
  wire [3:0] width = i_size == BYTE ? 4'b0001 : i_size == HALF ? 4'b0011 : 4'b1111;
  assign o_lanes = i_access && i_stores ? width << i_address[1:0] : 4'b0;
  wire [31:0] stored = i_stored & {32{i_stores}};
  assign o_data = i_size == BYTE ? {4{stored[7:0]}} : i_size == HALF ? {2{stored[15:0]}} : stored;

  wire [31:0] word = i_data & {32{i_arriving}};
  wire [15:0] half = (lane[1] ? word[31:16] : word[15:0]) | (i_extended & {16{i_extends}});
  wire [7:0] low = lane[0] && i_arriving ? half[15:8] : half[7:0];
  wire sign = i_signed && (i_size == BYTE ? low[7] : half[15]);
  assign o_result = {
    i_size == WORD ? word[31:16] : {16{sign}}, i_size == BYTE ? {8{sign}} : half[15:8], low
  };
endmodule
`default_nettype wire
