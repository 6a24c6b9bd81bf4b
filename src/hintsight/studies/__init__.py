"""One package a study: settings.py, experiments.py, claims.py and figures.py."""
