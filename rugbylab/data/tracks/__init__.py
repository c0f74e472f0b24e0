"""From GPS fixes to the movement of each second, and the faults found on the way."""
