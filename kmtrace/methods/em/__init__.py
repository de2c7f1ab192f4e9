"""What EM is for any mixture. ../gmm and ../coins each add one family of components.

Start at algorithm.py.
"""
