"""`kmtrace debug`: the first wrong step in a student's own Python code.

source ─> calls ─> runner ─> child ─> run ─> a method's examiner ─> inquiry ─> report
          (the lines that     (the student's    (what was    (right, wrong    (the verdict, and
           might call it)      own Python)       seen)        or unclear)      the smallest input)
"""
