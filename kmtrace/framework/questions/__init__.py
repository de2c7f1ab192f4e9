"""The questions of an answer sheet, and the readers of what a student types.

Start at question.py. numbers.py, clusters.py and phrases.py each judge one kind of answer.
"""
