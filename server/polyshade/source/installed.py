"""Where polyshade's own files are."""

import os

FOLDER = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))


def is_installed(file: str) -> bool:
    return file.startswith(FOLDER + os.sep)


def is_users_file(file: str) -> bool:
    return os.path.isabs(file) and not is_installed(file)
