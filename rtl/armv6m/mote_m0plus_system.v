// For simulation: the core, 256 KB of flash and 16 KB of RAM.
// Any other access is an error, as is a write to flash. A fetch from nowhere is undefined.
`default_nettype none
module mote_m0plus_system #(
    parameter MULACC = 0,
    parameter GATED = 1
) (
    input  wire        i_clk,
    input  wire        i_reset,
    input  wire [31:8] i_flash_start,
    input  wire [31:8] i_vectors,
    input  wire [7:0]  i_interrupts,
    output wire [7:0]  o_acknowledge,
    // For a debugger. In the next cycle the core reads i_injected, whatever its address.
    input  wire        i_inject,
    input  wire [31:0] i_injected,
    output wire [31:1] o_pc,
    output wire        o_first,
    output wire        o_sleeping,
    output wire        o_stopped
);
  localparam [31:0] RAM = 32'h2000_0000, UNDEFINED = 32'hBA80_BA80;

  wire select, fetch;
  wire [3:0] write;
  wire [31:2] address;
  wire [31:0] data, flash_data, ram_data;

  wire [31:2] offset = address - {i_flash_start, 6'b0};
  wire in_flash = offset[31:18] == 0 && write == 0;
  wire in_ram = address[31:14] == RAM[31:14];
  wire nowhere = select && !in_flash && !in_ram;

  reg error, replaced;
  reg [31:0] replacement;
  always @(posedge i_clk) begin
    error <= nowhere && !i_inject;
    replaced <= i_inject || (nowhere && fetch);
    replacement <= i_inject ? i_injected : UNDEFINED;
  end

  mote_m0plus #(.MULACC(MULACC), .GATED(GATED)) core (
      .i_clk(i_clk),
      .i_reset(i_reset),
      .i_vectors(i_vectors),
      .o_select(select),
      .o_fetch(fetch),
      .o_write(write),
      .o_address(address),
      .o_data(data),
      .i_data(replaced ? replacement : flash_data | ram_data),
      .i_error(error),
      .i_interrupts(i_interrupts),
      .o_acknowledge(o_acknowledge),
      .o_pc(o_pc),
      .o_first(o_first),
      .o_sleeping(o_sleeping),
      .o_stopped(o_stopped)
  );
  mote_ram #(.ADDRESS_BITS(16), .BYTES(4)) flash (
      .i_clk(i_clk),
      .i_select(select && in_flash),
      .i_write(4'b0),
      .i_address(offset[17:2]),
      .i_data(32'b0),
      .o_data(flash_data)
  );
  mote_ram #(.ADDRESS_BITS(12), .BYTES(4)) ram (
      .i_clk(i_clk),
      .i_select(select && in_ram),
      .i_write(write),
      .i_address(address[13:2]),
      .i_data(data),
      .o_data(ram_data)
  );
endmodule
`default_nettype wire
