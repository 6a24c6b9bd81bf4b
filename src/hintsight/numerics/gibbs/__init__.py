"""Densities proportional to exp(−η·F): integration that follows them, sampling, and EWOO."""
