"""The text, tables and pictures that explain each step of hierarchical clustering.

Start at story.py.
"""
