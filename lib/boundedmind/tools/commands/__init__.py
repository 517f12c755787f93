"""The functions behind the commands, which Python programs call too."""
