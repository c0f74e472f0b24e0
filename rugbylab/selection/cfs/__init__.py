"""Correlation-based feature selection (Hall, 1999), as Adeyemo et al. used it."""
