"""The text, tables and pictures that explain each step of EM for coins.

Start at story.py.
"""
