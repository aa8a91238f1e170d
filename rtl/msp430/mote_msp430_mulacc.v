// The MULACC extension: decodes its instructions, which are no words of the classic CPU, and steers
// them. Each takes one cycle for every access to memory, and one to fetch the next instruction.
`default_nettype none
module mote_msp430_mulacc #(
    parameter GATED = 1
) (
    input  wire        i_clk,
    input  wire        i_reset,
    input  wire        i_first,
    input  wire [15:0] i_word,
    // For mote_msp430_sequencer
    output wire        o_active,      // this cycle is the extension's, and the rest holds
    output wire [3:0]  o_source,      // the factor, or the accumulator's low word
    output wire [3:0]  o_target,      // the operand, or its pointer
    output wire        o_access,      // if not, the instruction ends
    output wire        o_falling,     // the pointer is decremented first
    output wire        o_write,
    output wire        o_store,
    // Values
    input  wire [15:0] i_source,
    input  wire [15:0] i_target,
    input  wire [15:0] i_data,
    input  wire [63:0] i_accumulator,
    output wire        o_accumulate,
    output wire [63:0] o_accumulator
);
  localparam [3:0] SP = 1, LOW_WORD = 4;
  localparam [1:0] REGISTER = 0, PAIR = 1, INDIRECT = 2;
  localparam [1:0] SUBACC = 1, SHIFTACC = 2;

  // 0000 1shn nnnn aabb: n products along two pointers, from r12 to r15.
  wire zigzag = i_word[15:11] == 5'b00001;
  wire squares = i_word[10], starts_high = i_word[9];
  wire [4:0] products = i_word[8:4];

  // 0001 1kkk 0smm rrrr: times a factor, from r8 to r15. 0001 0100 oomm rrrr: no product.
  wire scales = i_word[15:11] == 5'b00011 && !i_word[7];
  wire linear = i_word[15:8] == 8'h14 && i_word[7:6] != 3;
  wire shifts = linear && i_word[7:6] == SHIFTACC;
  wire [1:0] mode = i_word[5:4];
  wire named = i_word[3] || (i_word[3:0] == SP && mode != REGISTER);

  wire [5:0] cycle;
  wire legal = zigzag ? products != 0 : (scales || linear) && named;
  wire [5:0] accesses = zigzag ? {1'b0, products} + 6'd1 : {4'b0, mode == PAIR, mode[1]};
  assign o_active = i_first ? legal : cycle != 0;
  assign o_access = cycle != accesses;
  mote_register #(.W(6), .GATED(GATED)) counter (
      .i_clk(i_clk),
      .i_enable(i_reset || o_active),
      .i_data(i_reset || !o_access ? 6'd0 : cycle + 6'd1),
      .o_data(cycle)
  );

  // The pointers take turns, so while one reads, the other's word arrives.
  wire falling_turn = cycle[0] != starts_high;
  assign o_falling = zigzag && falling_turn;
  assign o_target = zigzag ? {2'b11, falling_turn ? i_word[1:0] : i_word[3:2]} : i_word[3:0];
  assign o_source = scales ? {1'b1, i_word[10:8]} : LOW_WORD;
  assign o_write = shifts && o_access;
  assign o_store = o_access ? zigzag || mode != INDIRECT : shifts && mode == REGISTER;

  wire in_register = !zigzag && mode == REGISTER;
  wire at_hand = o_active && (in_register || !i_first);
  wire multiply = at_hand && (zigzag ? cycle != 1 : scales);
  wire add = at_hand && linear && !shifts;
  wire shift = o_active && shifts && (in_register || o_access);
  assign o_accumulate = multiply || add || shift;

  mote_msp430_accumulator #(.GATED(GATED)) datapath (
      .i_clk(i_clk),
      .i_factor(zigzag ? i_data : i_source),
      .i_new_factor(at_hand && (zigzag ? falling_turn : scales)),
      .i_operand(in_register ? i_target : i_data),
      .i_new_operand(at_hand && (zigzag ? !falling_turn : scales)),
      .i_multiply(multiply),
      .i_signed(multiply && scales && i_word[6]),
      .i_double(multiply && zigzag && squares && o_access),
      .i_add(add),
      .i_subtract(add && i_word[7:6] == SUBACC),
      .i_high(zigzag ? falling_turn : cycle[1]),
      .i_shift(shift),
      .i_accumulator(i_accumulator),
      .o_accumulator(o_accumulator)
  );
endmodule
`default_nettype wire
