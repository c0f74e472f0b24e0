"""Read tables and GPS exports as people save them. Start with `tables`."""
