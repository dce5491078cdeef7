"""Print docs/commands.md, from each command's --help. `make docs` runs this."""

from typer.main import get_command

from feedask.cli import app


def pages(command, name, parent=None):
    context = command.context_class(command, parent, name, terminal_width=100, max_content_width=100)
    if name != "eval":  # Its --help is that of `eval run`.
        yield f"## {context.command_path}\n\n```\n{command.get_help(context)}\n```\n"
    for child in command.list_commands(context) if hasattr(command, "commands") else []:
        yield from pages(command.get_command(context, child), child, context)


def reference():
    return "# Commands\n\nGenerated from `--help` by `make docs`.\n\n" + "\n".join(pages(get_command(app), "feedask"))


if __name__ == "__main__":
    print(reference(), end="")
