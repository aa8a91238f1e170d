"""The ATmega128-compatible core and its extensions, in Verilator."""
