"""The `hintsight` command."""
