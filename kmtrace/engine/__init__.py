"""What every method shares: points, distances, exact arithmetic, snapshots and traces.

Start at trace.py, which defines what an algorithm returns, and points.py, which defines what it
works on. exact.py recovers the numbers as they were typed, so that rounding never decides a tie.
metrics.py has each distance in plain fractions, and measures.py has the same for whole tables at
speed. The only library used here is numpy.
"""
