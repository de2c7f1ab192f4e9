"""Exercises on EM for Gaussians: questions, known mistakes and fresh problems.

Start at questions.py.
"""
