"""Showing the figures of lessons 08 and 09."""

import matplotlib.pyplot as plt

from rugbylab.lessons.notebook import show


def show_simulated(description: str) -> None:
    """Show the current figure, marked so that a copy can't pass for real data."""
    plt.gcf().supxlabel("Simulated data", x=0.99, ha="right", size=9, style="italic")
    show(description)
