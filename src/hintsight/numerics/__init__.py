"""Numerical tools that know neither paper: compilation, seeds, quadrature and samplers."""
