"""The search for a small edit after which a student's program is right.

Start at search.py. templates.py has the edits that undo this field's usual mistakes, and
mutations.py those that any program may need. The student's own file is never changed.
"""
