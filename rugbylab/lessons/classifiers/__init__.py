"""Widgets and exercises for lesson 02, on comparing classifiers."""
