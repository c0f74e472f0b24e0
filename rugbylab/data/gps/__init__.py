"""From a GPS export to fixes, and from fixes to movement second by second."""
