"""The steps of the proof of Theorem 3.3, and Algorithm 1 for an unknown margin."""
