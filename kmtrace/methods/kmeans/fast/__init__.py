"""The same rules of k-means as in ../rules.py, made quick for large tables.

Start at rules.py, whose `FastRules` calls the rest. nearest.py finds nearest centroids, after
leads.py has skipped the points that cannot have changed cluster and screen.py has ruled out the far
centroids. means.py keeps running sums for the update. estimates.py serves the other metrics and
centres.
"""
