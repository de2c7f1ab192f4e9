"""EM for a mixture of Gaussians.

Start at ../em/algorithm.py, the loop, and then read rules.py, the arithmetic of the E and M steps.
story/ explains a run, and sheet/ asks and marks questions on one.
"""
