"""Evaluation: links a program, orders its goals and runs it on pyDatalog."""
