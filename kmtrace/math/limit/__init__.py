"""Limits. `values.py` finds them, `working.py` explains them, and `trend.py` checks them."""
