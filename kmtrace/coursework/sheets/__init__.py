"""Marking work done by hand: a whole sheet, or one question at a time.

Start at asked.py. Each method has a walk: a function that asks a part's questions in order, and
goes on from the answers that it gets. Given right answers it lists the questions; given a
student's, in marker.py, it follows their work.

    asked ─> template ─> sheet ─> marker ─> scoring ─> report
      └─> a method's walk ─> framework/questions: reading one answer, and judging it
"""
