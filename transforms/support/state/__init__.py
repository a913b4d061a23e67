"""Variables: their names, scopes, starting values and updates."""
