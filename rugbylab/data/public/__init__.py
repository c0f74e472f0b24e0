"""Public data sets, downloaded on first use. Each module's ``load`` makes one table."""
