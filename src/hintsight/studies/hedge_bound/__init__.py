"""Hedge's regret bounds on a continuum, the rate in the poster's table, and a set that is not fat."""
