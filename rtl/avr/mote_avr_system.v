// For simulation: the core with an ATmega128's flash and RAM, and a timer.
// Each input acts in the next cycle.
`default_nettype none
module mote_avr_system #(
    parameter FAST = 0,
    parameter EXTENSION = 0,
    parameter PRIME_BITS = 256,
    parameter GATED = 1
) (
    input  wire        i_clk,
    input  wire        i_reset,
    // A request for this vector once in each period, which stays until it is taken. 0 stops it.
    input  wire [31:0] i_timer_period,
    input  wire [5:0]  i_timer_vector,
    // For a debugger. The core reads i_injected in place of flash, and the timer pauses.
    input  wire        i_inject,
    input  wire [15:0] i_injected,
    output wire        o_stopped
);
  localparam [15:0] RAM_END = 16'h1100;

  wire code_select, select, write, io_write, acknowledge, sleep_enable;
  wire unused_io_read, unused_watchdog, unused_last, unused_asleep;
  wire [15:0] code_address, code, address;
  wire [7:0] written, read, io_data;
  wire [5:0] io_address;

  reg running, injecting;
  reg [15:0] injected;
  always @(posedge i_clk) {running, injecting, injected} <= {!i_reset, i_inject, i_injected};

  reg [31:0] count;
  reg [5:0] request;
  always @(posedge i_clk) begin
    if (i_reset || i_timer_period == 0) begin
      count <= 1;
      request <= 0;
    end else if (!injecting) begin
      count <= count >= i_timer_period ? 1 : count + 1;
      request <= count >= i_timer_period ? i_timer_vector : acknowledge ? 0 : request;
    end
  end

  mote_avr #(
      .FAST(FAST),
      .EXTENSION(EXTENSION),
      .PRIME_BITS(PRIME_BITS),
      .GATED(GATED)
  ) core (
      .i_clk(i_clk),
      .i_reset(!running),
      .o_code_select(code_select),
      .o_code_address(code_address),
      .i_code(injecting ? injected : code),
      .o_select(select),
      .o_write(write),
      .o_address(address),
      .o_data(written),
      .i_data(read),
      .o_io_read(unused_io_read),
      .o_io_write(io_write),
      .o_io_address(io_address),
      .i_io_data(io_data),
      .i_vector(injecting ? 6'b0 : request),
      .o_acknowledge(acknowledge),
      .i_sleep_enable(sleep_enable),
      .o_watchdog(unused_watchdog),
      .o_last(unused_last),
      .o_asleep(unused_asleep),
      .o_stopped(o_stopped)
  );
  mote_avr_io_space io (
      .i_clk(i_clk),
      .i_write(io_write),
      .i_address(io_address),
      .i_data(written),
      .o_data(io_data),
      .o_sleep_enable(sleep_enable)
  );
  mote_ram #(.ADDRESS_BITS(16)) flash (
      .i_clk(i_clk),
      .i_select(code_select),
      .i_write(2'b0),
      .i_address(code_address),
      .i_data(16'b0),
      .o_data(code)
  );
  mote_ram #(.ADDRESS_BITS(13), .BYTES(1)) ram (
      .i_clk(i_clk),
      .i_select(select && address < RAM_END),
      .i_write(write),
      .i_address(address[12:0]),
      .i_data(written),
      .o_data(read)
  );
endmodule
`default_nettype wire
