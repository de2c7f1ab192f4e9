"""What `debug` knows of hierarchical clustering: inputs to try, and how to check a run.

Start at examiner.py. trees.py reads a program's clusters, and following.py checks them.
"""
