"""Agglomerative hierarchical clustering: merge the two closest clusters until one is left.

To learn how it works, read algorithm.py, then rules.py and linkages.py. The folder fast/ gets the
same answers on large tables, story/ explains each merge, and sheet/ sets and marks exercises.
"""
