"""The parts of the pages that grow and explore a tree."""
