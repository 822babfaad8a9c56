"""Lets long answers give way."""

from polyshade.source.pacing import paced

__all__ = ["paced"]
