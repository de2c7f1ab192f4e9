"""The text, tables and pictures that explain the measures of a clustering.

Start at story.py. It takes its formulas from internal.py and cohesion.py, for the measures that use
distances, and from external.py and matches.py, for those that use known classes.
"""
