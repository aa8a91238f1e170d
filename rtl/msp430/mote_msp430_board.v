// An MSP430F1611 without its RAM: the core, flash, the multiplier and a timer. It is the test bed
// of accelerators. Writes to flash are ignored, and an address with nothing behind it reads as 0.
`default_nettype none
module mote_msp430_board #(
    parameter GATED  = 1,
    parameter MULACC = 0   // the core's extension, in place of the multiplier
) (
    input  wire        i_clk,
    input  wire        i_reset,
    input  wire [31:0] i_timer_period,
    input  wire [14:0] i_timer_lines,
    // For a debugger. In the next cycle the core reads i_injected, and the timer pauses.
    input  wire        i_inject,
    input  wire [15:0] i_injected,
    output wire        o_stopped,
    // RAM, at 0x1100 to 0x38FF. Its data counts only in the cycle after the core's own read.
    output wire        o_ram_select,
    output wire [1:0]  o_ram_write,
    output wire [12:0] o_ram_address,         // half the CPU's, so 0x880 to 0x1C7F
    output wire [15:0] o_ram_data,
    input  wire [15:0] i_ram_data,
    // Sixteen words at 0x180. Writes of single bytes do not reach them.
    output wire        o_peripheral_select,
    output wire        o_peripheral_write,
    output wire [3:0]  o_peripheral_address,
    output wire [15:0] o_peripheral_data,
    input  wire [15:0] i_peripheral_data      // in the cycle after a read, and 0 otherwise
);
  localparam [15:0] MULTIPLIER = 16'h0130, PERIPHERAL = 16'h0180;
  localparam [15:0] MIRROR = 16'h0200, MIRROR_END = 16'h0A00;  // of the first 2 KB of RAM
  localparam [15:0] BOOT_ROM = 16'h0C00, RAM = 16'h1100, RAM_END = 16'h3900, FLASH = 16'h4000;

  wire select, unused_first, unused_last;
  wire [1:0] write;
  wire [15:1] word;
  wire [15:0] data, flash_data, multiplier_data;
  wire [14:0] requests, acknowledge;

  reg injecting, from_ram;
  reg [15:0] injected;
  always @(posedge i_clk) {injecting, injected, from_ram} <= {i_inject, i_injected, o_ram_select};
  wire [15:0] answer = from_ram ? i_ram_data : flash_data | multiplier_data | i_peripheral_data;

  mote_msp430 #(.GATED(GATED), .MULACC(MULACC)) core (
      .i_clk(i_clk),
      .i_reset(i_reset),
      .o_select(select),
      .o_write(write),
      .o_address(word),
      .o_data(data),
      .i_data(injecting ? injected : answer),
      .i_interrupts(injecting ? 15'b0 : requests),
      .o_acknowledge(acknowledge),
      .o_first(unused_first),
      .o_last(unused_last),
      .o_stopped(o_stopped)
  );

  wire [15:0] address = {word, 1'b0};
  wire in_mirror = address >= MIRROR && address < MIRROR_END;
  assign o_ram_select = select && (in_mirror || (address >= RAM && address < RAM_END));
  assign o_ram_write = write;
  assign o_ram_address = word[13:1] + (in_mirror ? RAM[13:1] - MIRROR[13:1] : 13'b0);
  assign o_ram_data = data;

  assign o_peripheral_select = select && word[15:5] == PERIPHERAL[15:5] && write[0] == write[1];
  assign o_peripheral_write = write[0];
  assign o_peripheral_address = word[4:1];
  assign o_peripheral_data = data;

  // It spans the address space, so as to hold the boot ROM and the information memory too.
  wire in_flash = address >= FLASH || (address >= BOOT_ROM && address < RAM);
  mote_ram #(.ADDRESS_BITS(15)) flash (
      .i_clk(i_clk),
      .i_select(select && in_flash && write == 0),
      .i_write(2'b0),
      .i_address(word),
      .i_data(16'b0),
      .o_data(flash_data)
  );
  generate
    if (MULACC == 0) begin : classic
      mote_msp430_multiplier #(.GATED(GATED)) multiplier (
          .i_clk(i_clk),
          .i_reset(i_reset),
          .i_select(select && word[15:4] == MULTIPLIER[15:4]),
          .i_write(write),
          .i_address(word[3:1]),
          .i_data(data),
          .o_data(multiplier_data)
      );
    end else begin : with_mulacc
      assign multiplier_data = 0;
    end
  endgenerate
  mote_msp430_timer timer (
      .i_clk(i_clk),
      .i_reset(i_reset),
      .i_pause(injecting),
      .i_period(i_timer_period),
      .i_lines(i_timer_lines),
      .i_acknowledge(acknowledge),
      .o_requests(requests)
  );
endmodule
`default_nettype wire
