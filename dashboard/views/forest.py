"""Forest and voting."""
