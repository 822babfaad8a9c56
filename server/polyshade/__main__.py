"""`python -m polyshade`."""

import sys

from polyshade.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
