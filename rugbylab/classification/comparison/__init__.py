"""Adeyemo et al.'s comparison of six classifiers."""
