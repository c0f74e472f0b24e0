"""Data analysis for rugby, one subpackage per method.

Nothing is imported here, so that each method loads only what it needs.
"""
