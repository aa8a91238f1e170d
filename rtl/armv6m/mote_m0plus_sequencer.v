// Steps through an instruction, or through one of the three jobs of an exception.
// A reset starts the job of fetching a vector.
`default_nettype none
module mote_m0plus_sequencer (
    input  wire i_clk,
    input  wire i_reset,
    // What this cycle finds
    input  wire i_wide,
    input  wire i_transfers,
    input  wire i_jumps,
    input  wire i_waits,
    input  wire i_more,        // the transfer has another register
    input  wire i_loads_pc,    // and so ends in a jump
    input  wire i_returns,     // the destination is EXC_RETURN
    input  wire i_wakes,
    input  wire i_preempted,   // an exception comes before the next instruction
    input  wire i_fault,
    // The job, if it is no instruction
    output wire o_stacking,
    output wire o_vectoring,
    output wire o_unstacking,
    // The phase
    output wire o_first,       // of an instruction
    output wire o_entering,    // the first of stacking
    output wire o_starting,    // the first of any job
    output wire o_second,      // of a wide instruction
    output wire o_transferring,
    output wire o_jumping,     // fetches at PC
    output wire o_refilling,   // the word at PC arrives
    output wire o_sleeping,
    output wire o_stopped,
    output wire o_last         // the next instruction is taken in
);
  localparam [1:0] INSTRUCTION = 0, STACK = 1, VECTOR = 2, UNSTACK = 3;
  localparam [2:0] START = 0, SECOND = 1, TRANSFER = 2, JUMP = 3, REFILL = 4, SLEEP = 5, STOP = 6;

  reg [1:0] job, next_job;
  reg [2:0] phase, next_phase;
  reg ends;
  always @* begin
    {next_job, next_phase, ends} = {job, phase, 1'b0};
    case (phase)
      START:
      if (i_wide) next_phase = SECOND;
      else if (i_transfers) next_phase = TRANSFER;
      else if (i_jumps) next_phase = REFILL;
      else if (i_waits) next_phase = SLEEP;
      else ends = 1;
      SECOND, JUMP: next_phase = REFILL;
      TRANSFER:
      if (i_more) next_phase = TRANSFER;
      else if (i_loads_pc) next_phase = JUMP;
      else if (job == STACK) {next_job, next_phase} = {VECTOR, START};
      else ends = 1;
      REFILL: ends = 1;
      SLEEP: ends = i_wakes;
      default: next_phase = STOP;
    endcase
    if (ends) {next_job, next_phase} = {i_preempted ? STACK : INSTRUCTION, START};
    if (i_returns) {next_job, next_phase} = {UNSTACK, START};
    if (i_fault) next_phase = STOP;
  end
  always @(posedge i_clk) {job, phase} <= i_reset ? {VECTOR, START} : {next_job, next_phase};

  assign {o_stacking, o_vectoring, o_unstacking} = {job == STACK, job == VECTOR, job == UNSTACK};
  assign {o_starting, o_second} = {phase == START, phase == SECOND};
  assign o_transferring = phase == TRANSFER;
  assign {o_jumping, o_refilling} = {phase == JUMP, phase == REFILL};
  assign {o_sleeping, o_stopped} = {phase == SLEEP, phase == STOP};
  assign o_first = o_starting && job == INSTRUCTION;
  assign o_entering = o_starting && o_stacking;
  assign o_last = ends && !i_fault;
endmodule
`default_nettype wire
