"""Mathematical expressions: parsing them, evaluating them and writing them out.

Start at tree.py, which defines the expression tree. parsing/ builds a tree from typed text, and
text.py and latex.py write one out. numeric.py evaluates a tree with interval arithmetic, and
symbolic.py converts it to and from SymPy. constants.py compares a typed number with a value.
"""
