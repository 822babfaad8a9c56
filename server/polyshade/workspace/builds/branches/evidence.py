"""Whether a project is seen to make a choice of macros."""

from polyshade.workspace.builds.build import Build, Choice
from polyshade.workspace.builds.vocabulary import Vocabulary


def unseen_in(choice: Choice, build: Build, vocabulary: Vocabulary, by_shaders: bool = True) -> Choice:
    """What no engine, placeholder, build script, host code or other shader is seen to set."""
    own = {one.file for one in build.includes.texts}

    def is_defined(name: str) -> bool:
        return vocabulary.defines(name, outside=own) if by_shaders else vocabulary.host_defines(name)

    return tuple(
        (name, body)
        for name, body in choice
        if name not in build.includes.set_by_hosts
        and not build.section.is_open_macro(name)
        and (body is None or name.startswith(("GL_", "__")) or not is_defined(name))
    )
