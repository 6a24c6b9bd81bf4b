"""Means and samples under the densities that learners play."""
