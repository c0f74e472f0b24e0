"""Widgets and exercises for lesson 08, on hidden Markov models."""
