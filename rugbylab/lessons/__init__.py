"""What the notebooks call: a package of widgets and exercises for each lesson."""

from rugbylab.lessons.notebook import beside, set_up, show, show_simulated

__all__ = ["beside", "set_up", "show", "show_simulated"]
