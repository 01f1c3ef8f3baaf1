"""Whether two formulations are the same rule: a proof, or a counterexample."""
