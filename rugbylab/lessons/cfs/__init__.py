"""Widgets and exercises for lesson 01, on correlation-based feature selection."""
