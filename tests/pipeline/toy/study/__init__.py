"""A study that costs nothing, for testing the workflow around it."""
