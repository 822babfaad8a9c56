"""Runs the language server."""

import gc
from argparse import Namespace

from polyshade.lsp.server import serve


def run(options: Namespace) -> int:
    gc.enable()
    return serve(options.tcp)
