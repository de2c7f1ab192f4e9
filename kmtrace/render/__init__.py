"""Output formats. Each only lays out what the engine or an explanation gives it.

Start at `terminal.py`, which turns a document into styled text. `figure.py` draws pictures with
matplotlib, `page/` writes documents as pages, and `json.py` writes JSON.
"""
