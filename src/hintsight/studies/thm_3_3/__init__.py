"""Algorithm 1 on strongly convex sets: Theorem 3.3, and the naive strategy that it improves on."""
