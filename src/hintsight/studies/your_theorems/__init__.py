"""The theorem files that the config names under `theorems`."""
