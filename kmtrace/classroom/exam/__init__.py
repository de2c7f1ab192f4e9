"""`kmtrace assign --versions`: an exam's papers, and its marking scheme.

    setting.py ─> paper.py ─> answer_spaces.py
              ├─> scheme.py ─> marks_table.py ─> scripts.py
              └─> allotting.py

Start at subquestions.py, which divides a question and its marks for both the paper and the scheme.
"""
