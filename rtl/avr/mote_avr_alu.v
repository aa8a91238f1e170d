// The instructions that make one byte from Rd and from Rr or a constant, and their flags.
`default_nettype none
module mote_avr_alu (
    input  wire [15:0] i_word,
    input  wire [7:0]  i_rd,
    input  wire [7:0]  i_rr,
    input  wire [5:0]  i_flags,   // H, S, V, N, Z, C
    output wire        o_writes,  // Rd takes o_result
    output wire [7:0]  o_result,
    output wire        o_sets,    // the flags take o_flags
    output wire [5:0]  o_flags
);
  localparam C = 0, Z = 1, H = 5;

  wire [3:0] top = i_word[15:12], low = i_word[3:0];
  wire [5:0] pair = i_word[15:10];
  wire single = i_word[15:9] == 7'b1001010;
  wire is_com = single && low == 4'h0, is_neg = single && low == 4'h1;
  wire is_swap = single && low == 4'h2;
  wire is_count = single && (low == 4'h3 || low == 4'hA);  // INC, DEC
  wire is_shift = single && low[3:2] == 2'b01 && low[1:0] != 0;  // ASR, LSR, ROR
  wire is_add = pair == 6'b000011 || pair == 6'b000111;
  wire is_compare = pair == 6'b000001 || pair == 6'b000101 || top == 4'h3;
  wire is_subtract = pair == 6'b000010 || pair == 6'b000110 || top[3:1] == 3'b010;
  wire with_carry = pair == 6'b000111 || pair == 6'b000001 || pair == 6'b000010 || top == 4'h4;
  wire is_and = pair == 6'b001000 || top == 4'h7, is_or = pair == 6'b001010 || top == 4'h6;
  wire is_eor = pair == 6'b001001, is_move = pair == 6'b001011 || top == 4'hE;

  wire constant = top[2] || top[1:0] == 2'b11;
  wire [7:0] operand = constant ? {i_word[11:8], low} : i_rr;

  wire carries = is_add || is_compare || is_subtract || is_neg;
  wire minus = is_compare || is_subtract || is_neg || (is_count && low[3]);
  wire [7:0] left = is_neg ? 8'd0 : i_rd;
  wire [7:0] right = (is_neg ? i_rd : is_count ? 8'd1 : operand) ^ {8{minus}};
  wire [8:0] sum = {1'b0, left} + {1'b0, right} + {8'b0, (with_carry && i_flags[C]) != minus};

  wire incoming = low[1] ? low[0] && i_flags[C] : i_rd[7];
  assign o_result = ({8{carries || is_count}} & sum[7:0]) | ({8{is_and || is_or}} & i_rd & operand) |
      ({8{is_eor || is_or}} & (i_rd ^ operand)) | ({8{is_move}} & operand) | ({8{is_com}} & ~i_rd) |
      ({8{is_shift}} & {incoming, i_rd[7:1]}) | ({8{is_swap}} & {i_rd[3:0], i_rd[7:4]});
  assign o_sets = carries || is_count || is_and || is_or || is_eor || is_com || is_shift;
  assign o_writes = (o_sets && !is_compare) || is_move || is_swap;

  wire negative = o_result[7];
  wire zero = o_result == 0 && (i_flags[Z] || !(with_carry && minus));
  wire carry = carries ? sum[8] != minus : is_shift ? i_rd[0] : is_com || i_flags[C];
  wire half = carries ? left[4] ^ right[4] ^ sum[4] ^ minus : i_flags[H];
  wire overflow = is_shift ? negative != carry :
      (carries || is_count) && left[7] == right[7] && sum[7] != left[7];
  assign o_flags = {half, negative != overflow, overflow, negative, zero, carry};
  wire unused = &{1'b0, i_word[7:4], i_flags[4:2]};
endmodule
`default_nettype wire
