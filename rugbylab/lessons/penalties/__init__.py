"""Lesson 12: posts or corner?"""
