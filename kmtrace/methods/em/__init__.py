"""EM for any mixture. ../gmm and ../coins each add one family of components.

Start at algorithm.py, the loop. steps.py, story.py and questions.py have the base classes that a
family fills in. Throughout, `shares` are the responsibilities, k × n: shares[j, i] is how much of
point i belongs to component j.
"""
