"""`pyramids demo`: the companion, on a rendered video in place of a camera."""

from argparse import Namespace

from companion_web.cli import serve


def run(arguments: Namespace) -> int:
    return serve.run(arguments, demo=True)
