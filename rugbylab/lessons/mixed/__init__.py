"""Widgets and exercises for lesson 11, on mixed models."""
