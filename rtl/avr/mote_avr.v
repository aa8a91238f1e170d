// The ATmega128's CPU, with its cycle counts or faster ones. docs/hardware/avr-core.md is its manual.
// No bus has wait states. Code and data answer a read in the next cycle, and I/O in the same one.
`default_nettype none
module mote_avr #(
    parameter FAST = 0,
    parameter EXTENSION = 0,     // 0 none, 1 mulacc, 2 carry, 3 bitserial
    parameter PRIME_BITS = 256,  // for bitserial: 160, 192, 224 or 256
    parameter GATED = 1
) (
    input  wire        i_clk,
    input  wire        i_reset,
    // Program memory, in words
    output wire        o_code_select,
    output wire [15:0] o_code_address,
    input  wire [15:0] i_code,
    // Data memory, from 0x60 up
    output wire        o_select,
    output wire        o_write,
    output wire [15:0] o_address,
    output wire [7:0]  o_data,          // also of an I/O write
    input  wire [7:0]  i_data,
    // The I/O registers that are outside the core
    output wire        o_io_read,
    output wire        o_io_write,
    output wire [5:0]  o_io_address,
    input  wire [7:0]  i_io_data,
    // Interrupts
    input  wire [5:0]  i_vector,        // the most urgent request, or 0 for none
    output wire        o_acknowledge,   // its entry starts in this cycle
    input  wire        i_sleep_enable,  // MCUCR's SE
    output wire        o_watchdog,      // WDR
    // Progress
    output wire        o_last,          // an instruction or an entry ends
    output wire        o_asleep,
    output wire        o_stopped        // by the illegal word at o_code_address, until a reset
);
  localparam MULACC = EXTENSION == 1, CARRY = EXTENSION == 2, BITSERIAL = EXTENSION == 3;
  localparam T = 6, I = 7;
  localparam [4:0] EXTENSION_PORT = 24, WORK_PORT = 28, MULTIPLIER_PORT = 29;
  generate
    if (EXTENSION < 0 || EXTENSION > 3) begin : bad_extension
      $error("EXTENSION must be from 0 to 3");
    end
    if (PRIME_BITS < 160 || PRIME_BITS > 256 || PRIME_BITS % 32 != 0) begin : bad_prime
      $error("PRIME_BITS must be 160, 192, 224 or 256");
    end
  endgenerate

  wire [15:0] word, next_pc, back, pointer, stack, rr_pair;
  wire [255:0] all_registers;
  wire [23:0] accumulator, product;
  wire [7:0] rd, status, inside_data, alu_result, work_byte, loaded;
  wire [5:0] distance, alu_flags;
  wire [4:0] its_rd, its_rr;
  wire [1:0] step, pair, signs, mode;
  wire is_movw, is_adiw, is_multiply, is_mul, is_fractional, is_bset, is_bst, is_bld;
  wire is_indirect, is_direct, is_stack, is_lpm, is_elpm, is_in, is_out, is_sbi;
  wire is_branch, is_cpse, is_sbrs, is_sbis, is_relative, is_computed, is_absolute;
  wire is_call, is_return, is_reti, is_sleep, is_wdr, downwards, moves, afterwards;
  wire fetch, page, is_inside, mode_written, alu_writes, alu_sets, product_carry, product_zero;
  wire first = step == 0, second = step == 1;

  mote_avr_decoder decoder (
      .i_word(word),
      .o_illegal(o_stopped),
      .o_rd(its_rd),
      .o_rr(its_rr),
      .o_movw(is_movw),
      .o_adiw(is_adiw),
      .o_multiply(is_multiply),
      .o_mul(is_mul),
      .o_signed(signs),
      .o_fractional(is_fractional),
      .o_bset(is_bset),
      .o_bst(is_bst),
      .o_bld(is_bld),
      .o_indirect(is_indirect),
      .o_direct(is_direct),
      .o_stack(is_stack),
      .o_lpm(is_lpm),
      .o_elpm(is_elpm),
      .o_in(is_in),
      .o_out(is_out),
      .o_sbi(is_sbi),
      .o_pair(pair),
      .o_distance(distance),
      .o_downwards(downwards),
      .o_moves(moves),
      .o_afterwards(afterwards),
      .o_branch(is_branch),
      .o_cpse(is_cpse),
      .o_sbrs(is_sbrs),
      .o_sbis(is_sbis),
      .o_relative(is_relative),
      .o_computed(is_computed),
      .o_absolute(is_absolute),
      .o_call(is_call),
      .o_return(is_return),
      .o_reti(is_reti),
      .o_sleep(is_sleep),
      .o_wdr(is_wdr)
  );
  assign o_watchdog = is_wdr;

  // What the mode gives another meaning
  wire stores = is_indirect && word[9];
  wire accumulates = MULACC && mode[0] && is_mul;
  wire shifts = MULACC && mode[0] && stores && its_rd == 0;
  wire carries = CARRY && mode[0] && is_mul;
  wire serial = BITSERIAL && mode[0];
  wire stores_work = serial && stores && its_rd == WORK_PORT;
  wire crossed = serial && stores && its_rd[4:1] == 0 && status[T];
  wire multiplies = is_multiply && first && !serial;
  wire plain_product = multiplies && !accumulates && !carries;

  // One adder moves the pointers and the stack pointer, and serves ADIW.
  wire on_stack = is_stack || is_call || is_return;
  wire [15:0] base = on_stack ? stack : pointer;
  wire [16:0] sum = {1'b0, base} + ({11'b0, distance} ^ {17{downwards}}) + {16'b0, downwards};
  assign o_address = is_direct ? i_code : afterwards ? base : sum[15:0];

  // The data space: 32 registers, 64 I/O registers, and then the bus
  wire [1:0] stacked = step - {1'b0, is_absolute};  // which byte of a return address
  wire transfers = is_direct ? second : (is_indirect || is_stack) && first;
  wire accesses = transfers || ((is_call || is_return) && !stacked[1]);
  wire at_register = accesses && o_address[15:5] == 0;
  wire at_io = accesses && o_address[15:7] == 0 && o_address[6] != o_address[5];
  assign o_select = accesses && !at_register && !at_io;
  assign o_write = is_call || (word[9] && !is_return);

  wire on_io_bit = is_sbi || is_sbis;
  wire io_write = (at_io && o_write) || is_out || (is_sbi && first);
  assign o_io_address = is_in || is_out ? {word[10:9], word[3:0]} :
      on_io_bit ? {1'b0, word[7:3]} : {o_address[6], o_address[4:0]};
  assign o_io_read = !is_inside && ((at_io && !o_write) || is_in || (on_io_bit && first));
  assign o_io_write = !is_inside && io_write;
  wire [7:0] io_data = is_inside ? inside_data : i_io_data;

  // Single bits, of Rd or of an I/O register
  wire [7:0] mask = 8'd1 << word[2:0], bits = on_io_bit ? i_io_data : rd;
  wire [7:0] changed = (is_bld ? status[T] : word[9]) ? bits | mask : bits & ~mask;
  wire tested = bits[word[2:0]];
  assign o_data = is_call ? (stacked[0] ? back[15:8] : back[7:0]) :
      is_sbi ? changed : stores_work ? work_byte : rd;

  // A load ends in the next cycle. One from inside the core waits for it, as the bus would.
  wire [4:0] rr_number = at_register ? o_address[4:0] : its_rr, load_number;
  wire [7:0] rr = rr_number[0] ? rr_pair[15:8] : rr_pair[7:0], waited;
  wire from_bus;
  reg loading;
  always @(posedge i_clk) loading <= transfers && !o_write;
  mote_register #(.W(6), .GATED(GATED)) load (
      .i_clk(i_clk),
      .i_enable(accesses && !o_write),
      .i_data({o_select, its_rd}),
      .o_data({from_bus, load_number})
  );
  mote_register #(.W(8), .GATED(GATED)) inner_load (
      .i_clk(i_clk),
      .i_enable((at_register || at_io) && !o_write),
      .i_data(at_register ? rr : io_data),
      .o_data(waited)
  );
  assign loaded = from_bus ? i_data : waited;
  wire to_extension = serial && loading && load_number == EXTENSION_PORT;
  wire to_work = serial && loading && load_number == WORK_PORT;
  wire to_multiplier = serial && loading && load_number == MULTIPLIER_PORT;

  // Results
  wire reads_code = is_lpm && first, code_arrives = is_lpm && second;
  wire stores_register = at_register && o_write;
  wire writes = alu_writes || is_in || is_bld || code_arrives || stores_register || (carries && first);
  wire [4:0] target = stores_register ? o_address[4:0] : its_rd;
  wire [7:0] result = ({8{alu_writes}} & alu_result) | ({8{is_in}} & io_data) |
      ({8{is_bld}} & changed) | ({8{stores_register}} & o_data) | ({8{carries}} & product[7:0]) |
      ({8{code_arrives}} & (pointer[0] ? i_code[15:8] : i_code[7:0]));
  wire set_pointer = moves && (is_lpm ? second : first);
  wire set_accumulator = (accumulates || shifts) && first;

  mote_avr_registers #(.GATED(GATED)) registers (
      .i_clk(i_clk),
      .i_rd(its_rd ^ {4'b0, crossed}),
      .o_rd(rd),
      .i_rr_pair(rr_number[4:1]),
      .o_rr_pair(rr_pair),
      .i_write({2{is_movw}} | {writes && target[0], writes && !target[0]}),
      .i_write_pair(target[4:1]),
      .i_result(is_movw ? rr_pair : {2{result}}),
      .i_pair(pair),
      .o_pointer(pointer),
      .i_set_pointer(set_pointer),
      .i_pointer(sum[15:0]),
      .o_product(accumulator),
      .i_set_product({set_accumulator, {2{set_accumulator || plain_product}}}),
      .i_product(shifts ? {8'b0, accumulator[23:8]} : product),
      .i_load(loading && !to_extension && !to_work && !to_multiplier),
      .i_load_number(load_number),
      .i_loaded(loaded),
      .o_all(all_registers)
  );
  mote_avr_alu alu (
      .i_word(word),
      .i_rd(rd),
      .i_rr(rr),
      .i_flags(status[5:0]),
      .o_writes(alu_writes),
      .o_result(alu_result),
      .o_sets(alu_sets),
      .o_flags(alu_flags)
  );

  wire [7:0] extended_carry;
  wire [8:0] carried = carries ? {1'b0, extended_carry} + {1'b0, rd} : 9'b0;
  mote_avr_multiplier multiplier (
      .i_enable(multiplies),
      .i_a(carries ? accumulator[7:0] : rd),
      .i_b(rr),
      .i_signed(signs),
      .i_fractional(is_fractional),
      .i_addend(accumulates ? accumulator : {15'b0, carried}),
      .o_result(product),
      .o_carry(product_carry),
      .o_zero(product_zero)
  );

  wire leaves_mode = mode_written && (i_reset || !o_data[0]);
  generate
    if (CARRY) begin : with_carry
      mote_register #(.W(8), .GATED(GATED)) exc (
          .i_clk(i_clk),
          .i_enable(leaves_mode || (carries && first)),
          .i_data(product[15:8]),  // 0 but in a multiplication
          .o_data(extended_carry)
      );
    end else begin : without_carry
      assign extended_carry = 0;
    end
    if (BITSERIAL) begin : with_bitserial
      mote_avr_bitserial #(.BITS(PRIME_BITS), .GATED(GATED)) unit (
          .i_clk(i_clk),
          .i_clear(leaves_mode),
          .i_registers(all_registers[191:0]),
          .i_byte(loaded),
          .i_to_extension(to_extension),
          .i_to_work(to_work),
          .i_to_multiplier(to_multiplier),
          .i_add(serial && is_mul && first),
          .i_fold(serial && is_multiply && first),
          .i_from_work(stores_work && first),
          .i_invert(mode[1]),
          .o_byte(work_byte)
      );
    end else begin : without_bitserial
      assign work_byte = 0;
    end
  endgenerate
  wire unused = &{1'b0, all_registers, mode[1], leaves_mode};

  // Flags
  wire word_overflow = base[15] == downwards && sum[15] != downwards;
  wire [4:0] word_flags = {sum[15] != word_overflow, word_overflow, sum[15], sum[15:0] == 0, sum[16]};
  wire [7:0] flag = 8'd1 << word[6:4];
  wire [7:0] new_status = is_bset ? (word[7] ? status & ~flag : status | flag) : {
      is_reti || (status[I] && !o_acknowledge),
      is_bst ? tested : status[T],
      alu_sets ? alu_flags : is_adiw ? {status[5], word_flags} :
          is_multiply ? {status[5:2], product_zero, product_carry} : status[5:0]};

  mote_avr_ports #(
      .MODE_BITS(BITSERIAL ? 2 : EXTENSION != 0 ? 1 : 0),
      .MODE_MARK(BITSERIAL ? PRIME_BITS[10:3] : 8'b0),
      .GATED(GATED)
  ) ports (
      .i_clk(i_clk),
      .i_reset(i_reset),
      .i_address(o_io_address),
      .i_write(io_write),
      .i_data(o_data),
      .o_inside(is_inside),
      .o_data(inside_data),
      .i_set_status(alu_sets || is_bset || is_bst || plain_product || o_acknowledge ||
                    ((is_adiw || is_reti) && first)),
      .i_status(new_status),
      .o_status(status),
      .i_set_stack(on_stack && accesses),
      .i_stack(sum[15:0]),
      .o_stack(stack),
      .i_next_page(is_lpm && is_elpm && set_pointer && sum[16]),
      .o_page(page),
      .o_mode(mode),
      .o_mode_written(mode_written)
  );

  mote_avr_sequencer #(.FAST(FAST), .GATED(GATED)) sequencer (
      .i_clk(i_clk),
      .i_reset(i_reset),
      .i_code(i_code),
      .o_fetch(fetch),
      .o_next(next_pc),
      .o_word(word),
      .o_step(step),
      .o_last(o_last),
      .o_asleep(o_asleep),
      .o_back(back),
      .i_vector(i_vector),
      .i_enabled(status[I]),
      .i_held(mode[0]),
      .i_defers(is_reti || (is_bset && word[7:4] == I)),
      .o_acknowledge(o_acknowledge),
      .i_illegal(o_stopped),
      .i_sleeps(is_sleep && i_sleep_enable),
      .i_hastened(is_multiply || is_indirect || is_stack || is_sbi),
      .i_adiw(is_adiw),
      .i_direct(is_direct),
      .i_lpm(is_lpm),
      .i_branches(is_branch && status[word[2:0]] != word[10]),
      .i_skips(is_cpse ? rd == rr : (is_sbrs || is_sbis) && tested == word[9]),
      .i_relative(is_relative),
      .i_computed(is_computed),
      .i_absolute(is_absolute),
      .i_call(is_call),
      .i_return(is_return),
      .i_z(pointer),
      .i_popped(loaded)
  );
  assign o_code_select = fetch || reads_code;
  assign o_code_address = reads_code ? {is_elpm && page, pointer[15:1]} : next_pc;
endmodule
`default_nettype wire
