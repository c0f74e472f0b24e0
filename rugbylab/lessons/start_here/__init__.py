"""Widgets and exercises for lesson 00, the first class."""
