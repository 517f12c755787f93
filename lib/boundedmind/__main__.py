"""`python -m boundedmind` is the `boundedmind` command."""

import sys

from boundedmind.tools.cli import main

if __name__ == "__main__":
    sys.exit(main())
