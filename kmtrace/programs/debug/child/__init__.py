"""The part of `debug` that runs in the student's own Python.

These files are copied into a scratch folder and run there as a package. They need only the standard
library of Python 3.8, import nothing from kmtrace, and judge nothing.
"""
