"""The managers of decision diagrams, which small jobs use again."""

import os

from life_logic.transition.bdd import managing


def manager_in_use():
    with managing() as manager:
        return manager.true.manager


def test_a_forked_child_gets_a_manager_of_its_own(monkeypatch):
    """Its parent's has lost the thread that frees nodes, and would run into the limit."""
    parents = manager_in_use()
    monkeypatch.setattr(os, "getpid", lambda: -1)
    childs = manager_in_use()
    assert childs != parents
    assert manager_in_use() == childs
