import json
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import numpy as np
import pytest
from hypothesis import settings

from boundedmind.tools.cli import main

settings.register_profile("seeded", derandomize=True, max_examples=25, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="session")
def serve():
    """Serve a folder on loopback, and give its address."""
    servers = {}

    def serving(folder):
        if folder not in servers:
            handler = partial(QuietHandler, directory=folder)
            servers[folder] = ThreadingHTTPServer(("127.0.0.1", 0), handler)
            Thread(target=servers[folder].serve_forever, daemon=True).start()
        return f"http://127.0.0.1:{servers[folder].server_port}"

    yield serving
    for server in servers.values():
        server.shutdown()


@pytest.fixture
def command(capsys):
    """Run a command that must succeed, and give its JSON."""

    def run(*arguments):
        assert main([*map(str, arguments), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


@pytest.fixture
def refusal(capsys):
    """Run a command that must be refused, and give its message."""

    def run(*arguments):
        assert main([*map(str, arguments), "--json"]) == 2
        printed = capsys.readouterr()
        assert printed.out == ""
        return printed.err

    return run
