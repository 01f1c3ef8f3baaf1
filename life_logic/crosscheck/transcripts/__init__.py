"""Reads what a Prolog printed, whose format we do not know."""
