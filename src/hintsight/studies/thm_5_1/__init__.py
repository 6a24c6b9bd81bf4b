"""The lower bound on polyhedra: Theorem 5.1, and the example of the cube."""
