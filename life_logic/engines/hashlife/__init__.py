"""HashLife: the future of each distinct square is worked out once, and remembered."""
