"""The edge of the library: commands, and all that serves the files of users."""
