"""PAM, or k-medoids: cluster round k of the points themselves, improving them by swaps.

To learn how it works, read algorithm.py and then rules.py. fast.py gets the same answers on large
tables, story.py explains each step, and sheet/ sets and marks exercises.
"""
