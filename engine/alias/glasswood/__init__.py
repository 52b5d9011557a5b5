"""Glasswood: decision trees and random forests that explain themselves.

Installing puts this folder at the top level. It gives the public names of `engine`, each imported on first use.
"""

from typing import TYPE_CHECKING

from engine import __all__ as __all__
from engine import __dir__ as __dir__

if TYPE_CHECKING:
    from engine import *  # noqa: F403
else:
    from engine import __getattr__ as __getattr__
