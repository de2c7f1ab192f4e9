"""The text, tables and pictures that explain each step of k-means.

Start at story.py.
"""
