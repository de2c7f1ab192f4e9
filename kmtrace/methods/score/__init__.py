"""Measures of a given clustering, such as the silhouette, the Rand index and purity.

To learn what each is, read rules.py. algorithm.py computes those that the inputs allow, story/
explains them, and sheet/ sets and marks exercises.
"""
