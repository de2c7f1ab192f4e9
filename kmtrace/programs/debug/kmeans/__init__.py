"""What `debug` knows of k-means: inputs to try, and how to judge a run.

Start at examining.py.
"""
