"""Controls that several pages use, and that know nothing of the selected model."""
