"""The array type of the engine's signatures, and its tolerance for ties."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]

TIE = 1e-12  # gains, and shares of a vote, this close are equal
