// The board and its RAM. The simulation drives any top with these pins and instance names.
`default_nettype none
module mote_msp430_system #(
    parameter GATED  = 1,
    parameter MULACC = 0
) (
    input  wire        i_clk,
    input  wire        i_reset,
    input  wire [31:0] i_timer_period,
    input  wire [14:0] i_timer_lines,
    input  wire        i_inject,
    input  wire [15:0] i_injected,
    output wire        o_stopped
);
  wire select, unused_select, unused_write;
  wire [1:0] write;
  wire [3:0] unused_address;
  wire [12:0] address;
  wire [15:0] written, read, unused_data;

  mote_msp430_board #(.GATED(GATED), .MULACC(MULACC)) board (
      .i_clk(i_clk),
      .i_reset(i_reset),
      .i_timer_period(i_timer_period),
      .i_timer_lines(i_timer_lines),
      .i_inject(i_inject),
      .i_injected(i_injected),
      .o_stopped(o_stopped),
      .o_ram_select(select),
      .o_ram_write(write),
      .o_ram_address(address),
      .o_ram_data(written),
      .i_ram_data(read),
      .o_peripheral_select(unused_select),
      .o_peripheral_write(unused_write),
      .o_peripheral_address(unused_address),
      .o_peripheral_data(unused_data),
      .i_peripheral_data(16'b0)
  );
  mote_ram #(.ADDRESS_BITS(13)) ram (
      .i_clk(i_clk),
      .i_select(select),
      .i_write(write),
      .i_address(address),
      .i_data(written),
      .o_data(read)
  );
endmodule
`default_nettype wire
