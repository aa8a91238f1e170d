// IPSR, PRIMASK, CONTROL and the event register, and the choice of an exception.
// All exceptions have one priority, so none preempts a handler, and the lowest number wins.
`default_nettype none
module mote_m0plus_exceptions #(
    parameter LINES = 8,
    parameter GATED = 1
) (
    input  wire             i_clk,
    input  wire             i_reset,
    input  wire [LINES-1:0] i_interrupts,
    output wire [LINES-1:0] o_acknowledge,
    input  wire             i_last,
    input  wire             i_entering,
    input  wire             i_calls,         // svc
    input  wire             i_returns,
    input  wire             i_sets_mask,
    input  wire             i_mask,
    input  wire             i_sets_process,
    input  wire             i_process,
    input  wire             i_signals,       // sev
    input  wire             i_awaits_event,  // asleep in wfe
    output wire [5:0]       o_number,        // from the cycle in which stacking starts
    output wire             o_in_handler,
    output wire             o_mask,
    output wire             o_process,
    output wire             o_preempted,
    output wire             o_wakes
);
  localparam [5:0] SVCALL = 11, FIRST_LINE = 16;

  reg [5:0] chosen;
  integer line;
  always @* begin
    chosen = 0;
    for (line = LINES - 1; line >= 0; line = line - 1)
      if (i_interrupts[line]) chosen = FIRST_LINE + line[5:0];
    if (i_calls) chosen = SVCALL;
  end

  genvar each;
  generate
    for (each = 0; each < LINES; each = each + 1) begin : lines
      assign o_acknowledge[each] = i_entering && o_number == FIRST_LINE + each;
    end
  endgenerate

  wire signalled;
  wire mask = i_sets_mask ? i_mask : o_mask;
  wire pending = i_interrupts != 0 && !o_in_handler;
  assign o_in_handler = o_number != 0;
  assign o_preempted = i_calls || (pending && !mask);
  assign o_wakes = i_awaits_event ? signalled || (pending && !o_mask) : pending;

  wire taken = i_last && o_preempted;
  wire signals = i_signals || i_returns || taken;
  wire consumes = i_awaits_event && signalled;
  wire [8:0] next = {
    taken ? chosen : i_returns ? 6'b0 : o_number,
    mask,
    i_sets_process ? i_process : o_process,
    signals || (signalled && !consumes)
  };
  mote_register #(.W(9), .GATED(GATED)) state (
      .i_clk(i_clk),
      .i_enable(i_reset || signals || consumes || i_sets_mask || i_sets_process),
      .i_data(i_reset ? 9'b0 : next),
      .o_data({o_number, o_mask, o_process, signalled})
  );
endmodule
`default_nettype wire
