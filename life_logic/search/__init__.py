"""The rules run backwards: clingo finds the worlds that a question in rules/search/ asks for."""
