"""The clustering methods, a folder for each. To learn one, open its algorithm.py and rules.py.

registry.py finds a method by its name. docs/architecture.md describes the files of a folder.
"""

DEFAULT_SEED = 0  # of every random start
