from boundedmind.tools import kinds


def read_any(data, **reading):
    """The study that a command would be given, of whichever kind."""
    _, study = kinds.read_any(data, reading)
    return study
