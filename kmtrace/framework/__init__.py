"""What a clustering or mathematics method is built from. Nothing here imports a particular one.

Start at method.py, the interface that each method implements. A Task (task.py) is one problem for a
method, with values for its Options (options.py). questions/ reads and judges a student's answers,
catalogue.py names their mistakes, and a Maker (maker.py) generates fresh problems.
"""
