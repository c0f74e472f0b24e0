"""Widgets and exercises for lesson 05, on PLSCA."""
