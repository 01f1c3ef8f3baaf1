"""The rule language as values, and the one parser for all rule, fact and query text."""
