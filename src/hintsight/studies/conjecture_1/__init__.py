"""Past the paper: the optimal rate on L_q balls, which Section 6 leaves open."""
