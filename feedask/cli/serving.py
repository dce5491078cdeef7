"""Commands that open another door: the demo, the web page and MCP."""

from typing import Annotated

import typer

from feedask.cli.answers import show_answer
from feedask.cli.options import home_with_models
from feedask.render.terminal import Line, show

commands = typer.Typer()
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
        show([Line(f"The sample feeds are fiction, and in them today is {samples.TODAY:%Y-%m-%d}.", "dim")])
        if in_browser:
            from feedask.web.server import run

            run(home, port, today=samples.TODAY, open_browser=True)
            return
        desk = Desk(home, samples.SETTINGS)
        for question in samples.DEMO_QUESTIONS:
            show(["", Line(question, "bold", "> "), ""])
            show_answer(desk.ask(question, Asking(samples.TODAY)), samples.TODAY.tzinfo)
    show(["", Line("Next", "bold")])
    steps = {
        "demo --serve": "the same, in your browser",
        "init": "start your own home",
        "add URL": "follow a site",
        "ingest": "collect",
    }
    show(f"  feedask {command:<14}{purpose}" for command, purpose in (steps | {'ask "…"': "ask"}).items())


@commands.command()
def serve(context: typer.Context, port: Port = 8765) -> None:
    """Serve the web page, to this machine only."""
    from feedask.web.server import run

    run(home_with_models(context), port)


@commands.command()
def mcp(context: typer.Context) -> None:
    """Offer search, recent, read and ask to an MCP client, over stdio."""
    from feedask.mcp_server import serve as serve_mcp

    serve_mcp(home_with_models(context))
