"""Coursework with each student's own simulated data, marked by nbgrader.

The ``rugbylab-assignments`` command is the way in: see docs/teaching/coursework.md.
"""
