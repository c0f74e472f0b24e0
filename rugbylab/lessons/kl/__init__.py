"""Widgets and exercises for lesson 07, on KL divergence."""
