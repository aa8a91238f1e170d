// r0 to r12, two stack pointers and LR. Any two are read in a cycle, and a third low one.
// One is written, and with MULACC also r10 to r12 together. A reset clears none.
`default_nettype none
module mote_m0plus_registers #(
    parameter GATED = 1
) (
    input  wire        i_clk,
    input  wire        i_process,     // SP is the process stack pointer
    input  wire [31:1] i_pc,          // what register 15 reads as
    input  wire [3:0]  i_a,
    output wire [31:0] o_a,
    input  wire [3:0]  i_b,
    output wire [31:0] o_b,
    input  wire [2:0]  i_index,
    output wire [31:0] o_index,
    input  wire        i_write,
    input  wire [3:0]  i_target,
    input  wire [31:0] i_result,
    input  wire        i_accumulate,
    input  wire [95:0] i_total,
    output wire [95:0] o_total
);
  localparam TOTAL = 10, SP = 13, PC = 15;

  wire [31:0] values[0:15];
  assign o_a = values[i_a];
  assign o_b = values[i_b];
  assign o_index = values[{1'b0, i_index}];
  assign o_total = {values[TOTAL+2], values[TOTAL+1], values[TOTAL]};

  wire [31:2] stacks[0:1];
  assign values[SP] = {stacks[i_process], 2'b0};
  assign values[PC] = {i_pc, 1'b0};

  genvar number;
  generate
    for (number = 0; number < 2; number = number + 1) begin : stack
      mote_register #(.W(30), .GATED(GATED)) word (
          .i_clk(i_clk),
          .i_enable(i_write && i_target == SP && i_process == number),
          .i_data(i_result[31:2]),
          .o_data(stacks[number])
      );
    end
    for (number = 0; number < PC; number = number + 1) begin : general
      if (number != SP) begin : kept
        localparam IN_TOTAL = number >= TOTAL && number < SP;
        localparam PLACE = IN_TOTAL ? 32 * (number - TOTAL) : 0;
        wire accumulates = IN_TOTAL && i_accumulate;
        mote_register #(.W(32), .GATED(GATED)) word (
            .i_clk(i_clk),
            .i_enable(accumulates || (i_write && i_target == number)),
            .i_data(accumulates ? i_total[PLACE+:32] : i_result),
            .o_data(values[number])
        );
      end
    end
  endgenerate
endmodule
`default_nettype wire
