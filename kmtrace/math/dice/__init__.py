"""Finding the probability of an event on fair dice by exact counting, and marking an answer.

Start at events.py, which defines an event, and counting.py, which counts its outcomes.
vocabulary.py, grammar.py and reader.py parse a typed event, and solving.py writes out the steps.
"""
