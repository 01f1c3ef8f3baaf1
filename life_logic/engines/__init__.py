"""The engines that derive later worlds from the clauses, and the choice between them."""
