"""Algorithm 2 on uniformly convex sets: Theorem 4.2 and the remarks around it."""
