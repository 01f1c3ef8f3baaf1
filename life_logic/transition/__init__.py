"""What a program does to one cell, derived from its clauses. All the fast paths start here."""
