"""A random forest that is bagged by match. Start with `steps`."""
