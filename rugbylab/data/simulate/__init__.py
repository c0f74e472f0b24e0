"""Seeded simulators. Everything that they return is simulated, not measured."""
