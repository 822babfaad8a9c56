"""Moved."""

from polyshade.workspace.files.stage_names import stage_called

__all__ = ["stage_called"]
