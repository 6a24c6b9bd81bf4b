"""The questions that the Hedge paper and its poster leave open, and our answers."""
