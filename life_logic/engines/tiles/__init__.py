"""The compiled engine: the circuit, run on rows of bits."""
