"""What `debug` knows of hierarchical clustering: inputs to try, and how to judge a run.

Start at examining.py.
"""
