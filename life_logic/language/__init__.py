"""The rule language: clause values, their readers and printers, and the checks."""
