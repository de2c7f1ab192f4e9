"""homework.html: one page on which every student of a class answers their own exercise.

Start at page.py. form.py turns a part's questions into fields, and picture.py draws its points.
The scripts, from homework.js on, show the fields and write them out as an ordinary answer sheet.
"""
