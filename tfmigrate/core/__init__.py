"""What every layer shares: findings, statuses, the outcome of a migration, and `Blocked`."""
