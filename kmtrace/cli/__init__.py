"""The command line: one module for each command, and a few that they share.

Start at main.py, which finds the command. method.py builds the command of each clustering method,
and output.py writes any command's result.
"""
