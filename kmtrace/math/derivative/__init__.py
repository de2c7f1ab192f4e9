"""Finding a derivative rule by rule, explaining it, and marking a student's answer.

Start at rules.py, the table of rules, and derive.py, which applies them. solving.py checks and
simplifies the result, and story.py writes out the steps.
"""
