"""Ways to call a student's program on our points. ../search.py tries them.

Start at planner.py. It takes the calls that the program's author wrote, and makes one up only
where there is none. slicing.py picks the statements that must run before a call.
"""
