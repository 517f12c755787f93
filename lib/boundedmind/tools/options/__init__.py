"""The options of the command line, in one module for each command.

Each module takes its choices and defaults from the library, and so imports the part of the library
that its command needs. `cli` imports only the module of the command that was asked for.
"""
