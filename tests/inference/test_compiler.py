import json
import subprocess
import sys

# Numba then has no place to keep what it compiles, as in a read-only install without a home.
NO_CACHE = """
import sys
from numba.core import caching
caching.CacheImpl._locator_classes = []
import boundedmind.inference.density
from boundedmind.tools.cli import main
sys.exit(main(["judge", "--cue", "table", "--letters", "c", "--json"]))
"""


def test_with_no_writable_cache_the_samplers_are_just_compiled(command):
    printed = subprocess.check_output([sys.executable, "-c", NO_CACHE])
    expected = command("judge", "--cue", "table", "--letters", "c")
    assert json.loads(printed)["mean"] == expected["mean"]
