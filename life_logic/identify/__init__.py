"""What kind of thing a pattern is: its period, its speed, its growth and its apgcode."""
