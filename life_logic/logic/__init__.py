"""From checked clauses to answers: programs, the rules in force, and pyDatalog."""
