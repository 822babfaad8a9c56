"""Moved to `_items`."""

from polyshade.glsl.rules._items import is_sound as is_sound
