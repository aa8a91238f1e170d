// Steers the data path through each cycle of an instruction, or of an interrupt's entry.
// In an instruction's first cycle its word arrives, and its last cycle fetches the next one.
`default_nettype none
module mote_msp430_sequencer (
    input  wire       i_clk,
    input  wire       i_reset,
    output wire       o_first,
    output reg        o_last,
    output wire       o_stopped,
    input  wire       i_interrupt,    // one is entered after this last cycle
    input  wire       i_fetch,        // this last cycle fetches an instruction
    // From mote_msp430_decoder
    input  wire       i_illegal,
    input  wire       i_shift,
    input  wire       i_push,
    input  wire       i_call,
    input  wire       i_reti,
    input  wire [3:0] i_source,
    input  wire [1:0] i_mode,
    input  wire [3:0] i_target,
    input  wire       i_to_memory,
    input  wire [3:0] i_operation,
    input  wire       i_byte,
    input  wire       i_loads,
    input  wire       i_stores,
    input  wire       i_sets_flags,
    input  wire       i_late_fetch,
    // From mote_msp430_mulacc
    input  wire       i_extended,
    input  wire [3:0] i_extended_source,
    input  wire [3:0] i_extended_target,
    input  wire       i_extended_access,
    input  wire       i_extended_falling,
    input  wire       i_extended_write,
    input  wire       i_extended_store,
    // The operand is register o_source, unless it is the bus's data or the held one.
    output reg  [3:0] o_source,
    output reg        o_from_bus,
    output reg        o_from_held,
    output reg        o_hold,
    // The ALU combines the operand, or else a step, with register o_target or the bus's data.
    output reg  [2:0] o_step,         // signed; 0 for none
    output reg  [3:0] o_target,
    output reg        o_onto_bus,
    output reg  [3:0] o_operation,
    output reg        o_byte,
    output reg        o_store,
    output reg        o_set_flags,
    output reg        o_advance,      // PC passes an index
    // The address is PC, unless one of these is set.
    output reg        o_at_target,
    output reg        o_at_result,
    output reg        o_at_previous,
    output reg        o_at_vector,
    output reg        o_read,
    output reg        o_write
);
  localparam [3:0] PC = 0, SP = 1, SR = 2;
  localparam [1:0] REGISTER = 0, INDEXED = 1, INCREMENT = 3;
  localparam [3:0] MOV = 4, ADD = 5;

  localparam [4:0] FIRST = 0;
  localparam [4:0] SOURCE_INDEX = 1, SOURCE = 2, TARGET_INDEX = 3, TARGET = 4;  // what arrives
  localparam [4:0] PUSH = 5, BRANCH = 6, IDLE = 7, POP_PC = 8, LOAD_PC = 9;
  localparam [4:0] FETCH = 10;  // which repeats while the CPU is off, or the extension runs
  localparam [4:0] VECTOR = 11, ROOM_FOR_PC = 12, SAVE_PC = 13, ROOM_FOR_SR = 14, SAVE_SR = 15;
  localparam [4:0] STOPPED = 16;

  // Kept as written, so that the netlist can be proved against it.
  (* fsm_encoding = "none" *) reg [4:0] state;
  reg [4:0] next;
  assign o_first = state == FIRST;
  assign o_stopped = state == STOPPED;

  always @(posedge i_clk) begin
    if (i_reset) state <= VECTOR;
    else if (i_interrupt) state <= ROOM_FOR_PC;
    else if (i_fetch) state <= FIRST;
    else state <= next;
  end

  task add_step(input [3:0] number, input [2:0] step);
    {o_target, o_step, o_operation, o_store} = {number, step, ADD, 1'b1};
  endtask

  task add_index(input [3:0] number);
    {o_target, o_operation, o_from_bus, o_at_result, o_advance} = {number, ADD, 3'b111};
  endtask

  task make_room;
    begin
      add_step(SP, -3'd2);
      o_at_result = 1;
    end
  endtask

  task calculate;
    {o_operation, o_byte, o_set_flags} = {i_operation, i_byte, i_sets_flags};
  endtask

  task write_result(input enable);
    {o_at_previous, o_write} = {1'b1, enable};
  endtask

  task run_extended;
    begin
      {o_source, o_target, o_last} = {i_extended_source, i_extended_target, !i_extended_access};
      if (i_extended_access) begin
        add_step(i_extended_target, i_extended_falling ? -3'd2 : 3'd2);
        {o_at_result, o_at_target} = {i_extended_falling, !i_extended_falling};
        {o_write, o_read} = {i_extended_write, !i_extended_write};
      end
      o_store = i_extended_store;
    end
  endtask

  always @* begin
    {o_source, o_target, o_operation, o_step} = {i_source, i_target, MOV, 3'd0};
    {o_from_bus, o_from_held, o_hold, o_onto_bus, o_byte, o_store, o_set_flags, o_advance} = 0;
    {o_at_target, o_at_result, o_at_previous, o_at_vector, o_read, o_write, o_last} = 0;
    next = FETCH;
    if (i_extended) run_extended;
    else case (state)
      FIRST, SOURCE: begin
        o_from_bus = !o_first;
        if (o_first && i_illegal) begin
          next = STOPPED;
        end else if (o_first && i_mode == INDEXED) begin
          o_read = 1;
          next = SOURCE_INDEX;
        end else if (o_first && i_mode != REGISTER) begin
          add_step(i_source, i_byte && i_source != PC && i_source != SP ? 1 : 2);
          {o_at_target, o_read, o_store} = {2'b11, i_mode == INCREMENT};
          next = SOURCE;
        end else if (i_to_memory) begin  // From here on, the operand is at hand.
          {o_hold, o_read} = 2'b11;
          next = TARGET_INDEX;
        end else if (i_push || i_call) begin
          o_hold = 1;
          make_room;
          next = PUSH;
        end else if (i_shift && !o_first) begin
          calculate;
          write_result(1);
        end else begin
          calculate;
          o_store = i_stores;
          o_last = !i_late_fetch && !i_reti;
          if (i_reti) next = IDLE;
        end
      end
      SOURCE_INDEX: begin
        add_index(i_source);
        o_read = 1;
        next = SOURCE;
      end
      TARGET_INDEX: begin
        add_index(i_target);
        o_read = i_loads;
        next = TARGET;
      end
      TARGET: begin
        {o_from_held, o_onto_bus} = 2'b11;
        calculate;
        write_result(i_stores);
      end
      PUSH: begin
        {o_source, o_from_held, o_byte} = {PC, i_push, i_byte};
        write_result(1);
        if (i_call) next = BRANCH;
        else if (i_mode == INCREMENT && i_source != PC) next = IDLE;
      end
      BRANCH: {o_from_held, o_target, o_store, o_last} = {1'b1, PC, 1'b1, !i_late_fetch};
      IDLE: if (i_reti) next = POP_PC;
      POP_PC: begin
        add_step(SP, 2);
        {o_at_target, o_read} = 2'b11;
        next = LOAD_PC;
      end
      LOAD_PC: {o_from_bus, o_target, o_store, o_last} = {1'b1, PC, 2'b11};
      FETCH: o_last = 1;
      ROOM_FOR_PC, ROOM_FOR_SR: begin
        make_room;
        next = state == ROOM_FOR_PC ? SAVE_PC : SAVE_SR;
      end
      SAVE_PC, SAVE_SR: begin
        o_source = state == SAVE_PC ? PC : SR;
        write_result(1);
        next = state == SAVE_PC ? ROOM_FOR_SR : VECTOR;
      end
      VECTOR: begin
        {o_at_vector, o_read} = 2'b11;
        next = LOAD_PC;
      end
      default: next = STOPPED;
    endcase
  end
endmodule
`default_nettype wire
