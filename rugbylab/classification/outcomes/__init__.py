"""Scott et al.'s study of what goes with winning."""
