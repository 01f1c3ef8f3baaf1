"""life-logic studio"""

import threading
import webbrowser

import click

from life_logic import resources
from life_logic.api.setup import Setup, empty_world
from life_logic.cli.options import CommonOptions, common_options
from life_logic.cli.terminal import notify, show
from life_logic.formats.notation import names_a_board


@click.command("studio")
@click.argument("pattern", required=False)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8323,
    show_default=True,
    metavar="P",
    help="0 takes any free one.",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@common_options()
def command(pattern: str | None, port: int, no_browser: bool, common: CommonOptions) -> None:
    """Draw, play and question Life in the browser."""
    resources.require_extra("The studio", "starlette", "uvicorn", "websockets")
    from life_logic.studio import server

    world = None
    if pattern is not None:
        world = common.world(pattern)
    elif common != CommonOptions(Setup(), None, None):
        world = empty_world(common.setup)
    with server.listen(port) as listener:
        setup = common.setup
        has_a_board = bool(setup.size or setup.board or names_a_board(setup.rule or ""))
        app = server.application(world, common.program, has_a_board)
        address = f"http://{server.HOST}:{listener.getsockname()[1]}/"
        show(address)
        notify("The studio is open at that address. Ctrl-C closes it.")
        if not no_browser:
            # A browser in the terminal would not return until it is closed.
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        server.serve(app, listener)
