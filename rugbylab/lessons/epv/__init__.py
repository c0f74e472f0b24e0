"""Widgets and exercises for lesson 06, on expected possession value."""
