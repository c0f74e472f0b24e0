"""Widgets and exercises for lesson 09, on load profiles."""
