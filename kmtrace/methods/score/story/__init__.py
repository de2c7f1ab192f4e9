"""The text, tables and pictures that explain each step of the measures of a clustering.

Start at story.py.
"""
