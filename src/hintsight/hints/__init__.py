"""Online linear optimisation with hints: the game, its players and its exact values."""
