"""The demo, and the commands that start a server."""

from typing import Annotated

import typer

from feedask.cli.answers import show_answer
from feedask.cli.options import home_with_models
from feedask.messages import Message
from feedask.render.terminal import Line, show

commands = typer.Typer(rich_markup_mode=None)
Port = Annotated[int, typer.Option(min=0, max=65535, help="On 127.0.0.1. 0 takes a free one.")]


@commands.command()
def demo(
    in_browser: Annotated[bool, typer.Option("--serve", help="Open the web page on the samples.")] = False,
    port: Port = 8765,
) -> None:
    """Try feedask on bundled sample feeds, in a scratch home. Needs no network and no key."""
    from feedask.app import samples
    from feedask.app.desk import Desk
    from feedask.assistant.pipeline import Asking

    with samples.sample_home() as home:
        show([Line(Message("demo_is_fiction", today=samples.TODAY.date()), "dim")])
        if in_browser:
            from feedask.web.server import run

            run(home, port, today=samples.TODAY)
            return
        desk = Desk(home, samples.SETTINGS)
        for question in samples.DEMO_QUESTIONS:
            show(["", Line(question, "bold", "> "), ""])
            show_answer(desk.ask(question, Asking(samples.TODAY)), samples.TODAY.tzinfo)
    show(["", *Message("demo_next").split("\n")])


@commands.command()
def serve(
    context: typer.Context, port: Port = 8765, browser: Annotated[bool, typer.Option(help="Open the page.")] = True
) -> None:
    """Serve the web page, and print its address, which holds the key to it."""
    from feedask.web.server import run

    run(home_with_models(context), port, open_browser=browser)


@commands.command()
def mcp(context: typer.Context) -> None:
    """Offer search, recent, read and ask to an MCP client, over stdio."""
    from feedask.mcp_server import serve as serve_mcp

    serve_mcp(home_with_models(context))
