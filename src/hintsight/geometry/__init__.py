"""Action sets and domains: their oracles and constants."""
