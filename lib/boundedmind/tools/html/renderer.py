"""A program that turns Vega-Lite specifications into SVG: one line of JSON in, and one out."""

import json
import sys

import vl_convert


def main() -> None:
    """A chart that cannot be drawn gives `null`, and does not stop the others."""
    for line in sys.stdin:
        try:
            image = vl_convert.vegalite_to_svg(line)
        except ValueError:
            image = None
        print(json.dumps(image), flush=True)


if __name__ == "__main__":
    main()
