"""A tournament's public story, as a folder of pages."""

from pathlib import Path

from tiltyard.errors import Refused
from tiltyard.host import Save
from tiltyard.text import FilePath
from tiltyard.web.app import create_app
from tiltyard.web.site.public_files import public_files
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
    made = dict(public_files(create_app(Site(save)), host))
    try:
        (folder / "static").mkdir(parents=True, exist_ok=True)
        (folder / MARK).touch()
        # After an undo there are fewer turns and matches.
        for old in (*folder.glob("turn-*.html"), *folder.glob("match-*.html")):
            old.unlink()
        for name, content in made.items():
            (folder / name).write_bytes(content)
    except OSError as error:
        raise Refused(f"can't write {folder}: {error.strerror or error}") from None
    return sum(name.endswith(".html") for name in made)
