"""Host tool for motecrypt: generates, simulates and measures the device library."""
