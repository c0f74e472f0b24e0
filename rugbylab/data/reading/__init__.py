"""From a file to a table, in three steps: its cells, its layout and its values."""
