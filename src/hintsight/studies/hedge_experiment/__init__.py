"""What the full Hedge paper adds to its poster: its numerical example, and the results of its Sections 2 and 3."""
