"""The ARMv6-M core of rtl/armv6m/: running firmware on it, and comparing it with Unicorn."""
