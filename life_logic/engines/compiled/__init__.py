"""The compiled engine: truth table, to circuit, to machine code. It needs the [all] extra."""
