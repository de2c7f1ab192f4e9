"""The widgets that the TUI's screens are built from.

Each shows a piece of a document from `kmtrace.explain`. Start at `panels.py`, which holds a
replay's panels: `contents.py` says what is in each, and `layout.py` where it goes.
"""
