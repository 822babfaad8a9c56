"""One name for a file that links give several."""

import os


def one_name(path: str, near: str) -> str:
    """
    The path without links, but for those on the way to the folder `near`.

    So a project that itself lies behind a link keeps the names under which it was opened.
    """
    real = os.path.realpath(path)
    while real != path and os.path.isabs(near):
        real_near = os.path.join(os.path.realpath(near), "")
        if real.startswith(real_near):
            return os.path.join(near, real[len(real_near) :])
        near, name = os.path.split(near)
        if not name:
            break
    return real
