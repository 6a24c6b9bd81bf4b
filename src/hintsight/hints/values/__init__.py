"""Exact values of the linear game on a finite set of losses: the lower bounds of Section 5."""
