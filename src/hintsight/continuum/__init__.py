"""Online learning on a continuum: losses, the game, Hedge and its relatives."""
