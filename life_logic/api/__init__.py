"""Each operation, once. `life_logic` exports some of these, and both front ends call them."""
