"""Choosing k: run k-means for each k, and look for an elbow in the sums of squares.

Start at api.py, which makes the runs. suggestion.py picks the k, story.py explains it, method.py
defines the `kmtrace elbow` command, and sheet/ has the question of an exercise.
"""
