"""Builds firmware, and runs it in a simulator."""
