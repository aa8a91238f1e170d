"""The CC1010 with Gura's MULACC, as a model in C."""
