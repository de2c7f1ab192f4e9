"""What can be done with a finished trace of any method.

saved.py writes and reads it, plotting.py draws it, and notebook.py shows it in Jupyter.
"""
