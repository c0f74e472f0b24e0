"""Figures from results, with one module for each method.

Every function takes ``ax=`` and returns the axes that it drew on: an array of them, if
the figure has several panels.
"""
