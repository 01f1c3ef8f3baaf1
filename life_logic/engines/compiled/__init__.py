"""The compiled engine: transition, to circuit, to machine code. It needs the [all] extra."""
