"""From a transition to a Boolean circuit, and from that to machine code."""
