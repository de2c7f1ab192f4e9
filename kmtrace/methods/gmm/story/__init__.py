"""The text, tables and pictures that explain each step of EM for Gaussians.

Start at story.py.
"""
