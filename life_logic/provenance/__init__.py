"""Why a cell is alive or dead: proof trees, rebuilt from the clauses on demand."""
