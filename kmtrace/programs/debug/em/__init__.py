"""What `debug` knows of EM for Gaussians: inputs to try, and how to judge a run.

Start at examining.py.
"""
