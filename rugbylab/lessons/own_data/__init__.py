"""Widgets and exercises for lesson 10, on your own data."""
