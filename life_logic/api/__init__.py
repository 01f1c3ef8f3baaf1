"""The Python interface. `life_logic` exports these functions; docs/python.md describes them."""
