"""The operations that both front ends call. `life_logic` exports some of them."""
