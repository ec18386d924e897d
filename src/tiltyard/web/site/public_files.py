"""A tournament's public pages as files. They are the web host's own, as a spectator gets them."""

from collections.abc import Iterator
from importlib.resources import files
from urllib.parse import urlsplit

from bs4 import BeautifulSoup
from flask import Flask

from tiltyard.errors import Refused
from tiltyard.host import Host, View


def public_files(app: Flask, host: Host) -> Iterator[tuple[str, bytes]]:
    """Each by its path. `app` must be serving no request, whose viewer the pages would share."""
    host.check()
    names, visitor = _file_names(f"/t/{host.id}", host.view()), app.test_client()
    for asset in files("tiltyard.web").joinpath("static").iterdir():
        yield f"static/{asset.name}", asset.read_bytes()
    for address, name in names.items():
        response = visitor.get(address)
        if response.status_code != 200:
            raise Refused(f"the page {name} could not be made: {response.status}")
        is_page = name.endswith(".html")
        yield name, _standing_alone(response.text, names) if is_page else response.data


def _file_names(base: str, view: View) -> dict[str, str]:
    """By address."""
    names = {f"{base}/story/{turn}": f"turn-{turn}.html" for turn in range(max(view.turn, 1))}
    names |= {f"{base}/match/{at + 1}": f"match-{at + 1}.html" for at in view.replays}
    names |= {f"{base}/story": "story.html", f"{base}/sheets": "sheets.html", base: "index.html"}
    names |= {f"{base}/luck": "luck.html", f"{base}/record.json": "record.json"}
    pictures = ("bracket.png", "bracket.svg") if view.turn else ()
    return names | {f"{base}/{name}": name for name in pictures}


def _standing_alone(html: str, names: dict[str, str]) -> bytes:
    """With links between the files, and without all that needs a server."""
    page = BeautifulSoup(html, "html.parser")
    for live in page.select("form, template, [hx-get], #news, #cut-off"):
        live.decompose()
    for key in ("href", "src"):
        for tag in page.select(f'[{key}^="/"]'):
            path = urlsplit(str(tag[key])).path
            if path.startswith("/static/"):
                tag[key] = path[1:]
            elif name := "index.html" if path == "/" else names.get(path):
                tag[key] = name
            else:
                tag.decompose()
    return page.encode()
