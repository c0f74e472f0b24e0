"""Widgets and exercises for lesson 03, on mRMR."""
