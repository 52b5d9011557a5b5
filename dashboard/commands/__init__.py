"""What each command does. Their options and help are in `dashboard.cli`."""
