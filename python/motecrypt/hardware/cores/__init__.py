"""Our own CPUs, with and without instruction-set extensions, as targets of the library."""
