// Counts an instruction's cycles, and moves the program counter. An instruction does its work in
// its first steps, and then rests until it has taken its documented time.
`default_nettype none
module mote_avr_sequencer #(
    parameter FAST  = 0,
    parameter GATED = 1
) (
    input  wire        i_clk,
    input  wire        i_reset,
    input  wire [15:0] i_code,
    output wire        o_fetch,
    output wire [15:0] o_next,          // the program counter of the next cycle
    // The instruction in progress. An interrupt's entry is an RCALL, and a reset a NOP.
    output wire [15:0] o_word,
    output reg  [1:0]  o_step,
    output wire        o_last,
    output wire        o_asleep,
    output wire [15:0] o_back,          // a call's return address
    // Interrupts
    input  wire [5:0]  i_vector,
    input  wire        i_enabled,       // the I flag
    input  wire        i_held,
    input  wire        i_defers,        // SEI, RETI
    output wire        o_acknowledge,
    // What o_word is
    input  wire        i_illegal,
    input  wire        i_sleeps,
    input  wire        i_hastened,      // by FAST, and not named below
    input  wire        i_adiw,
    input  wire        i_direct,
    input  wire        i_lpm,
    input  wire        i_branches,      // its condition holds
    input  wire        i_skips,         // likewise, in step 0
    input  wire        i_relative,
    input  wire        i_computed,
    input  wire        i_absolute,
    input  wire        i_call,
    input  wire        i_return,
    input  wire [15:0] i_z,
    input  wire [7:0]  i_popped
);
  localparam [3:0] RCALL = 4'hD;

  wire first = o_step == 0, requested = i_vector != 0;
  wire [15:0] pc, kept;
  wire armed, was_entry, was_skip;
  assign o_acknowledge = first && requested && armed && i_enabled && !i_held && !i_reset;
  wire entry = first ? o_acknowledge : was_entry, skip = first ? i_skips : was_skip;
  assign o_word = i_reset ? 16'b0 : !first ? kept : entry ? {RCALL, 5'b0, i_vector, 1'b0} : i_code;

  mote_register #(.W(18), .GATED(GATED)) instruction (
      .i_clk(i_clk),
      .i_enable(first && !o_last),
      .i_data({entry, skip, o_word}),
      .o_data({was_entry, was_skip, kept})
  );
  // The instruction after one that enables interrupts always runs.
  mote_register #(.W(1), .GATED(0)) arming (
      .i_clk(i_clk),
      .i_enable(first),
      .i_data(i_enabled && !i_defers),
      .o_data(armed)
  );

  // Timing
  wire long_call = i_absolute && i_call, long_jump = i_absolute && !i_call;
  wire [1:0] work = long_call || i_return ? 2 : i_call || long_jump || i_direct || i_lpm ? 1 : 0;
  wire hastened = i_hastened || i_lpm || i_relative || i_computed || i_call || i_return;
  wire rests = (FAST == 0 && hastened) || long_jump || i_adiw || i_branches;
  wire two_words = (i_code[15:10] == 6'b100100 && i_code[3:0] == 0) ||
      (i_code[15:9] == 7'b1001010 && i_code[3:2] == 2'b11);
  wire waits = i_illegal || (i_sleeps && !requested);
  assign o_asleep = i_sleeps && !first;
  assign o_last = i_reset || (entry ? o_step == 3 : skip ? o_step[1] || (o_step[0] && !two_words) :
                              !waits && o_step >= work + {1'b0, rests});
  always @(posedge i_clk) o_step <= o_last ? 2'd0 : waits ? 2'd1 : o_step + 2'd1;

  // The program counter holds the address of the word that was fetched last.
  wire done = o_step == work && !i_illegal;
  wire second_word = first && (i_direct || i_absolute);
  wire popping = i_return && o_step[0] != o_step[1];
  wire moves = i_reset || done || second_word || skip || popping;
  wire [15:0] distance = i_relative ? {{4{o_word[11]}}, o_word[11:0]} :
      i_branches ? {{9{o_word[9]}}, o_word[9:3]} : 16'b0;
  assign o_back = pc + {15'b0, !entry};
  assign o_next = i_reset ? 16'b0 : !moves ? pc : i_computed ? i_z : i_return ? {pc[7:0], i_popped} :
      i_absolute && done ? i_code : (entry ? 16'b0 : o_back) + distance;
  assign o_fetch = o_last || skip || (long_call ? o_step == 1 : second_word);
  mote_register #(.GATED(GATED)) counter (
      .i_clk(i_clk),
      .i_enable(moves),
      .i_data(o_next),
      .o_data(pc)
  );
endmodule
`default_nettype wire
