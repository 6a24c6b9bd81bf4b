"""Tries to break a claimed regret bound. `linear.check` and `continuum.check` are the two halves of `api.check`."""
