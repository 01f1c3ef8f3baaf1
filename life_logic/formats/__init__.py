"""A module for each file format, and rule notation."""
