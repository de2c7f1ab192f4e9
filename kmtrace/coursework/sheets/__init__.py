"""Marking work done by hand: a whole sheet, or one question at a time.

Each kind of part has a walk, which asks its questions in order and goes on from the answers that
it gets. Given right answers it lists the questions; given a student's, it follows their work.

    template ─> sheet ─> marker ─> scoring ─> report
                           └─> a method's walk ─> numbers, clusters, phrases: reading one answer
"""
