"""The parts of the Predict and export page."""
