// The I/O registers that are inside the core: SREG, SP, RAMPZ, and an extension's MODE. A reset
// clears them all. A write by address wins over an instruction's other change.
`default_nettype none
module mote_avr_ports #(
    parameter MODE_BITS = 0,
    parameter [7:0] MODE_MARK = 0,  // what MODE's other bits read as
    parameter GATED = 1
) (
    input  wire        i_clk,
    input  wire        i_reset,
    input  wire [5:0]  i_address,
    input  wire        i_write,
    input  wire [7:0]  i_data,
    output wire        o_inside,      // i_address is one of these
    output wire [7:0]  o_data,
    input  wire        i_set_status,
    input  wire [7:0]  i_status,
    output wire [7:0]  o_status,
    input  wire        i_set_stack,
    input  wire [15:0] i_stack,
    output wire [15:0] o_stack,
    input  wire        i_next_page,   // ELPM has carried out of Z
    output wire        o_page,
    output wire [1:0]  o_mode,
    output wire        o_mode_written // or reset
);
  wire at_status = i_address == 6'h3F, at_page = i_address == 6'h3B;
  wire [1:0] at_stack = {i_address == 6'h3E, i_address == 6'h3D};
  wire at_mode = MODE_BITS != 0 && i_address == 6'h22;
  assign o_inside = at_status || at_page || at_stack != 0 || at_mode;
  assign o_data = ({8{at_status}} & o_status) | {7'b0, at_page && o_page} |
      ({8{at_stack[1]}} & o_stack[15:8]) | ({8{at_stack[0]}} & o_stack[7:0]) |
      ({8{at_mode}} & (MODE_MARK | {6'b0, o_mode}));

  wire [7:0] data = i_reset ? 8'b0 : i_data;
  wire to_status = i_reset || (i_write && at_status), to_page = i_reset || (i_write && at_page);
  mote_register #(.W(8), .GATED(GATED)) status (
      .i_clk(i_clk),
      .i_enable(to_status || i_set_status),
      .i_data(to_status ? data : i_status),
      .o_data(o_status)
  );
  mote_register #(.W(1), .GATED(0)) page (
      .i_clk(i_clk),
      .i_enable(to_page || i_next_page),
      .i_data(to_page ? data[0] : !o_page),
      .o_data(o_page)
  );
  assign o_mode_written = i_reset || (i_write && at_mode);

  genvar n;
  generate
    for (n = 0; n < 2; n = n + 1) begin : half
      wire written = i_reset || (i_write && at_stack[n]);
      mote_register #(.W(8), .GATED(GATED)) stack (
          .i_clk(i_clk),
          .i_enable(written || i_set_stack),
          .i_data(written ? data : i_stack[8*n+:8]),
          .o_data(o_stack[8*n+:8])
      );
      if (n < MODE_BITS) begin : present
        mote_register #(.W(1), .GATED(0)) mode (
            .i_clk(i_clk),
            .i_enable(o_mode_written),
            .i_data(data[n]),
            .o_data(o_mode[n])
        );
      end else begin : absent
        assign o_mode[n] = 0;
      end
    end
  endgenerate
endmodule
`default_nettype wire
