"""The questions of an answer sheet, and the readers of what a student types.

Start at question.py. numbers.py, formulas.py and clusters.py each judge one kind of answer.
entries.py and typed.py parse numbers, names.py parses points' names, and phrases.py parses words.
"""
