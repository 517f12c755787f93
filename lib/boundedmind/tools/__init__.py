"""The edge of the library: commands, and all that serves the files of users."""

from boundedmind.released import moved_from

__getattr__ = moved_from(__name__)
