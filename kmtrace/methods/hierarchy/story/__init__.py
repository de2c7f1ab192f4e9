"""The text, tables and pictures that explain each step of hierarchical clustering.

Start at story.py. It takes its numbers from board.py, its formulas from working.py, and its
drawings from tree.py and picture.py.
"""
