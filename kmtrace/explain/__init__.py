"""Explanations as documents, formulas and pictures that are in no particular output format.

Each step of a run is explained once, and `kmtrace.render` then lays it out. Start at `story.py`,
which defines what every method's explanation provides, and at `document.py`, which defines the
sections and tables that it is made of.
"""
