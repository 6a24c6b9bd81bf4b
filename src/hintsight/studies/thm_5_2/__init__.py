"""The lower bound on the Euclidean ball: Theorem 5.2."""
