"""The parts of the Forest and voting page. Other pages use its ballots and its settings too."""
