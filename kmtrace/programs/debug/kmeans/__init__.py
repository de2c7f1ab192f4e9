"""What `debug` knows of k-means: inputs to try, and how to check a run.

Start at examiner.py. steps.py has one right step, and faults.py describes a wrong one.
"""
