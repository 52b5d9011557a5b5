"""The `glasswood` command: its options in `commands`, and a module for the work of each subcommand."""

from .commands import main

__all__ = ["main"]
