"""The questions of an answer sheet, and the readers of what a student types.

Start at question.py. numbers.py, formulas.py and clusters.py each ask for one kind of answer.
controls.py has the forms of an answer, and working.py finds one among a student's working.
entries.py and typed.py parse numbers, names.py parses points' names, and phrases.py parses words.
"""
