"""The whole command line, for a program that reads its commands or calls it without a process of its own."""

from oddsmith.cli.commands import new_app

app = new_app()
