"""Shows a migration to people and to other tools."""
