"""A tournament's public pages as files. They are the web host's own, as a spectator gets them."""

from importlib.resources import files
from pathlib import Path
from urllib.parse import urlsplit

from bs4 import BeautifulSoup

from tiltyard.errors import Refused
from tiltyard.host import Save, View
from tiltyard.text import FilePath
from tiltyard.web.app import create_app
from tiltyard.web.site.shared import Site

MARK = ".tiltyard-chronicle"  # in a folder that a later chronicle may replace


def chronicle(save: Save, folder: FilePath, tournament: str | int | None = None) -> int:
    """Says how many pages it wrote. They replace those of an earlier chronicle."""
    host, folder = save.tournament(tournament), Path(folder).absolute()
    if (
        folder.exists()
        and not (folder / MARK).exists()
        and (folder.is_file() or any(folder.iterdir()))
    ):
        raise Refused(f"{folder} holds other things; name a new folder, or an earlier chronicle's")
    host.check()
    names = _file_names(f"/t/{host.id}", host.view())
    try:
        _write(save, names, folder)
        # After an undo there are fewer turns and matches.
        for old in (*folder.glob("turn-*.html"), *folder.glob("match-*.html")):
            if old.name not in names.values():
                old.unlink()
    except OSError as error:
        raise Refused(f"can't write {folder}: {error.strerror or error}") from None
    return sum(name.endswith(".html") for name in {*names.values()})


def _file_names(base: str, view: View) -> dict[str, str]:
    """By address."""
    names = {f"{base}/story/{turn}": f"turn-{turn}.html" for turn in range(max(view.turn, 1))}
    names |= {f"{base}/match/{at + 1}": f"match-{at + 1}.html" for at in view.replays}
    names |= {f"{base}/story": "story.html", f"{base}/sheets": "sheets.html", base: "index.html"}
    names |= {f"{base}/luck": "luck.html", f"{base}/record.json": "record.json"}
    pictures = ("bracket.png", "bracket.svg") if view.turn else ()
    return names | {f"{base}/{name}": name for name in pictures}


def _write(save: Save, names: dict[str, str], folder: Path) -> None:
    visitor = create_app(Site(save)).test_client()
    (folder / "static").mkdir(parents=True, exist_ok=True)
    (folder / MARK).touch()
    for asset in files(__package__).joinpath("static").iterdir():
        (folder / "static" / asset.name).write_bytes(asset.read_bytes())
    for address, name in names.items():
        response = visitor.get(address)
        if response.status_code != 200:
            raise Refused(f"the page {name} could not be made: {response.status}")
        page = name.endswith(".html")
        (folder / name).write_bytes(
            _standing_alone(response.text, names) if page else response.data
        )


def _standing_alone(html: str, names: dict[str, str]) -> bytes:
    """With links between the files, and without all that needs a server."""
    page = BeautifulSoup(html, "html.parser")
    for live in page.select("form, [hx-get], #news"):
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
