"""Maximum relevance, minimum redundancy, as Scott et al. (2023) used it."""
