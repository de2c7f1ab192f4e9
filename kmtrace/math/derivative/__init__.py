"""Derivatives, rule by rule. Start at `rules.py`."""
