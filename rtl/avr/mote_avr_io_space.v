// For simulation: I/O registers that are plain memory, but UART 0 always shows that it is ready.
`default_nettype none
module mote_avr_io_space (
    input  wire       i_clk,
    input  wire       i_write,
    input  wire [5:0] i_address,
    input  wire [7:0] i_data,
    output wire [7:0] o_data,
    output wire       o_sleep_enable
);
  localparam [5:0] UCSR0A = 6'h0B, MCUCR = 6'h35;
  localparam [7:0] UART_READY = 8'h60;
  localparam SE = 5;

  reg [7:0] memory[0:63];
  always @(posedge i_clk) if (i_write) memory[i_address] <= i_data;
  assign o_data = memory[i_address] | (i_address == UCSR0A ? UART_READY : 8'b0);
  assign o_sleep_enable = memory[MCUCR][SE];
endmodule
`default_nettype wire
