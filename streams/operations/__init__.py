"""What an operator sees and does: the monitor, checks, keys and dead letters."""
