"""Widgets and exercises for lesson 04, on random forests."""
