"""The text, tables and pictures that explain each step of k-means.

Start at story.py, which decides what to say about a step. board.py supplies its numbers and table
cells. picks.py, centres.py and distortion.py write out the arithmetic of a start, of the new
centroids and of the stop test, and picture.py draws the clusters. profile.py and description.py
make the reports of --profile and --about.
"""
