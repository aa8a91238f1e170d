// Shifts, rotates, or reverses bytes. When it does neither, its result is 0.
`default_nettype none
module mote_m0plus_shifter (
    input  wire        i_shifts,
    input  wire        i_reverses,
    input  wire [1:0]  i_kind,      // lsl, lsr, asr, ror; or rev, rev16, nothing, revsh
    input  wire [31:0] i_value,
    input  wire [7:0]  i_amount,
    output wire [31:0] o_result,
    output wire        o_sets_carry,
    output wire        o_carry
);
  localparam [1:0] LSL = 0, ASR = 2, ROR = 3;

  wire [31:0] value = i_value & {32{i_shifts}};
  wire [7:0] amount = i_amount & {8{i_shifts}};
  wire left = i_kind == LSL;

  wire [4:0] turn = left ? -amount[4:0] : amount[4:0];
  reg [31:0] turned;
  integer stage;
  always @* begin
    turned = value;
    for (stage = 0; stage < 5; stage = stage + 1)
      if (turn[stage]) turned = turned >> (1 << stage) | turned << (32 - (1 << stage));
  end

  // A turn wraps the top bits around. A right shift drops those, and a left shift keeps only them.
  wire [31:0] unwrapped = ~32'b0 >> turn;
  wire whole = i_kind == ROR || amount == 0;
  wire [31:0] kept = whole ? ~32'b0 : amount >= 32 ? 32'b0 : unwrapped ^ {32{left}};
  wire fill = i_kind == ASR && value[31];
  assign o_sets_carry = amount != 0;
  assign o_carry = amount > 32 && i_kind != ROR ? fill : left ? turned[0] : turned[31];

  wire [15:0] low = {i_value[7:0], i_value[15:8]}, high = {i_value[23:16], i_value[31:24]};
  wire [31:0] reversed = !i_kind[0] ? {low, high} : {i_kind[1] ? {16{low[15]}} : high, low};
  assign o_result = (turned & kept) | ({32{fill}} & ~kept) | (reversed & {32{i_reverses}});
endmodule
`default_nettype wire
