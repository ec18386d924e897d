"""The commands of the web host."""

from contextlib import suppress

import click

from tiltyard.cli.group import main
from tiltyard.cli.output import complain, remark

PORT = 8750

url_option = click.option(
    "--url", help="The address that visitors use, such as https://example.org behind a proxy."
)


@main.command()
@click.argument("save")
@click.option("--port", type=click.IntRange(0, 65535), default=PORT, show_default=True)
@click.option("--host", default="127.0.0.1", show_default=True, help="The interface to listen on.")
@url_option
@click.option("--no-link", is_flag=True, help="Print no GM's link, as when output goes to a log.")
@click.option("--webhook-origin", metavar="URL", help="Send webhooks here in place of Discord.")
def serve(
    save: str, port: int, host: str, url: str | None, no_link: bool, webhook_origin: str | None
) -> None:
    """Host SAVE's tournaments on the web, and print the GM's link.

    SAVE is a file or a PostgreSQL URL, and is created if there is none.
    """
    from tiltyard.host import open_save
    from tiltyard.host.jobs.runner import running_jobs
    from tiltyard.web.server import listen
    from tiltyard.web.site.guard import Address
    from tiltyard.web.site.shared import Site

    address = Address.read(url) if url else None
    origin = Address.read(webhook_origin).url if webhook_origin else None
    with open_save(save, create=True) as opened:
        site = Site(opened, address, origin)
        server = listen(site, host, port)
        base = address.url if address else f"http://127.0.0.1:{server.effective_port}"
        if address and not address.secure:
            complain("warning", ["without HTTPS, others on the network can read links and orders"])
        click.echo(f"Spectators: {base}/")
        if not no_link:
            click.echo(f"GM (keep it private): {site.link(site.links.for_owner(), base)}")
        remark("Press Ctrl+C to stop.")
        with running_jobs(opened, origin), suppress(KeyboardInterrupt):
            server.run()


@main.command("gm-link")
@click.argument("save")
@url_option
@click.option("--revoke", is_flag=True, help="Make the earlier GM's links stop working.")
def gm_link(save: str, url: str | None, revoke: bool) -> None:
    """Print another GM's link for the web host of SAVE."""
    from tiltyard.host import open_save
    from tiltyard.web.site.guard import Address
    from tiltyard.web.site.shared import Site

    address = Address.read(url or f"http://127.0.0.1:{PORT}")
    with open_save(save) as opened:
        site = Site(opened, address)
        click.echo(site.link(site.links.for_owner(revoke)))
