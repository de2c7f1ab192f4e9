"""Hierarchical clustering for large tables: the answers of ../rules.py, found sooner.

Distances are kept in doubles, and near ties are decided exactly. Start at rules.py, and then read
closest.py.
"""
