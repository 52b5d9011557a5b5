"""The parts of the Forest and voting page."""
