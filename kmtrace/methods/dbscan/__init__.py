"""DBSCAN: clusters are dense regions of points, and the points outside them are noise.

To learn how it works, read algorithm.py and then rules.py. fast.py gets the same answers on large
tables, story.py explains each step, and sheet/ sets and marks exercises.
"""
