"""The census: run patterns until they settle, and count the objects in their ash.

A batch of soups lies far apart on one plane (`arena`), and runs until each population looks
periodic (`settling`). The ash is then cut into clusters that do not interact (`clusters`), and
proved to stay so for ever (`certificate`). Each cluster is split into objects (`separation`), which
get their apgcodes (`objects`), and are counted (`tallying`). Batches are shared among workers, kept
in a store, and added up (`soups`).
"""
