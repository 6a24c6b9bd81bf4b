"""From measurements to verdicts: regret curves, rate fits, checks, claims and certificates."""
