// Sorts an instruction's first word into classes, and finds its registers. mote_avr_alu decodes
// its own operations.
`default_nettype none
module mote_avr_decoder (
    input  wire [15:0] i_word,
    output wire        o_illegal,     // undefined on the ATmega128, or SPM or BREAK
    output wire [4:0]  o_rd,          // also the source of a store
    output wire [4:0]  o_rr,
    // Registers and flags
    output wire        o_movw,
    output wire        o_adiw,        // or SBIW
    output wire        o_multiply,    // all six
    output wire        o_mul,
    output wire [1:0]  o_signed,      // Rd, Rr
    output wire        o_fractional,
    output wire        o_bset,        // or BCLR
    output wire        o_bst,
    output wire        o_bld,
    // Memories. Bit 9 of the word tells a store from a load.
    output wire        o_indirect,    // LD, LDD, ST, STD
    output wire        o_direct,      // LDS, STS
    output wire        o_stack,       // POP, PUSH
    output wire        o_lpm,         // or ELPM
    output wire        o_elpm,
    output wire        o_in,
    output wire        o_out,
    output wire        o_sbi,         // or CBI
    // The pointer, or ADIW's pair
    output wire [1:0]  o_pair,        // 0 is r25:r24, and 3 is Z
    output wire [5:0]  o_distance,
    output wire        o_downwards,
    output wire        o_moves,       // the pair takes the sum
    output wire        o_afterwards,  // the access is at the old value
    // Flow
    output wire        o_branch,
    output wire        o_cpse,
    output wire        o_sbrs,        // or SBRC
    output wire        o_sbis,        // or SBIC
    output wire        o_relative,    // RJMP, RCALL
    output wire        o_computed,    // IJMP, ICALL
    output wire        o_absolute,    // JMP, CALL
    output wire        o_call,        // of any of those three kinds
    output wire        o_return,
    output wire        o_reti,
    output wire        o_sleep,
    output wire        o_wdr
);
  localparam [1:0] X = 1, Y = 2, Z = 3;

  wire [15:0] w = i_word;
  wire [3:0] low = w[3:0];
  wire transfer = w[15:10] == 6'b100100, single = w[15:9] == 7'b1001010;
  wire system = single && w[8] && low == 4'h8;
  wire bits = w[15:11] == 5'b11111;

  wire muls = w[15:8] == 8'h02, mulsu = w[15:8] == 8'h03;  // and the fractional ones
  assign o_mul = w[15:10] == 6'b100111;
  assign o_multiply = o_mul || muls || mulsu;
  assign o_signed = {muls || (mulsu && (w[7] || !w[3])), muls || (mulsu && w[7] && !w[3])};
  assign o_fractional = mulsu && (w[7] || w[3]);
  assign o_movw = w[15:8] == 8'h01;
  assign o_adiw = w[15:9] == 7'b1001011;
  assign o_bset = single && !w[8] && low == 4'h8;
  assign o_bld = bits && w[10:9] == 2'b00 && !w[3];
  assign o_bst = bits && w[10:9] == 2'b01 && !w[3];

  wire displaced = w[15:14] == 2'b10 && !w[12];
  wire stepped = transfer && w[1] != w[0] && w[3:2] != 2'b01;
  wire lpm_to_r0 = system && w[7:5] == 3'b110, lpm_to_any = transfer && !w[9] && w[3:2] == 2'b01;
  assign o_indirect = displaced || stepped || (transfer && low == 4'hC);
  assign o_direct = transfer && low == 4'h0;
  assign o_stack = transfer && low == 4'hF;
  assign o_lpm = lpm_to_r0 || lpm_to_any;
  assign o_elpm = lpm_to_r0 ? w[4] : w[1];
  assign o_in = w[15:11] == 5'b10110;
  assign o_out = w[15:11] == 5'b10111;
  assign o_sbi = w[15:10] == 6'b100110 && !w[8];

  assign o_pair = o_adiw ? w[5:4] : !o_indirect || !w[3] ? Z : transfer && w[2] ? X : Y;
  assign o_distance = o_adiw ? {w[7:6], low} : displaced ? {w[13], w[11:10], w[2:0]} : 6'd1;
  assign o_downwards = o_adiw ? w[8] : (stepped && w[1]) || (o_stack && w[9]) || o_call;
  assign o_moves = o_adiw || stepped || (lpm_to_any && w[0]);
  assign o_afterwards = o_indirect ? !displaced && !w[1] : o_downwards;

  assign o_branch = w[15:11] == 5'b11110;
  assign o_cpse = w[15:10] == 6'b000100;
  assign o_sbrs = bits && w[10] && !w[3];
  assign o_sbis = w[15:10] == 6'b100110 && w[8];
  assign o_relative = w[15:13] == 3'b110;
  assign o_computed = single && w[7:0] == 8'h09;
  assign o_absolute = single && w[3:2] == 2'b11;
  assign o_call = (o_relative && w[12]) || (o_computed && w[8]) || (o_absolute && w[1]);
  assign o_return = system && w[7:5] == 3'b000;
  assign o_reti = o_return && w[4];
  assign o_sleep = system && w[7:4] == 4'h8;
  assign o_wdr = system && w[7:4] == 4'hA;

  wire unary = low != 4'h4 && (!w[3] || low == 4'hA);
  assign o_illegal = (w[15:8] == 0 && w[7:0] != 0) || (bits && w[3]) ||
      (transfer && !(o_indirect || o_direct || o_stack || o_lpm)) ||
      (single && !(unary || o_bset || o_computed || o_absolute || o_return || o_sleep || o_wdr ||
                   o_lpm));

  wire upper = w[15:12] == 4'h3 || w[15:14] == 2'b01 || w[15:12] == 4'hE || muls;
  assign o_rd = o_movw ? {w[7:4], 1'b0} : mulsu ? {2'b10, w[6:4]} : lpm_to_r0 ? 5'd0 :
      {w[8] || upper, w[7:4]};
  assign o_rr = o_movw ? {low, 1'b0} : mulsu ? {2'b10, w[2:0]} : {w[9], low};
endmodule
`default_nettype wire
