"""What ends a command with exit status 2."""

import sys


class Failure(Exception):
    """The message tells the user what is wrong with the request."""


def complain(message: str) -> None:
    from polyshade.cli.terminal import printable

    print("polyshade:", "\n".join(map(printable, message.split("\n"))), file=sys.stderr)
