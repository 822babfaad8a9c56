"""Cuts expanded GLSL into top-level items, and parses each by itself into a tree without errors."""

from polyshade.glsl.parse.grammar import GRAMMAR
from polyshade.glsl.parse.items import ParsedItem, parse_item
from polyshade.glsl.parse.nesting import TooDeep
from polyshade.glsl.parse.splitting import Split, split

__all__ = ["GRAMMAR", "ParsedItem", "Split", "TooDeep", "parse_item", "split"]
