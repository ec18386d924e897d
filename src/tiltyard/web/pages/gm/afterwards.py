"""The next tournament, and the chronicle of this one."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from flask import current_app, flash, redirect, send_file, url_for
from flask.typing import ResponseReturnValue

from tiltyard.host.sequel import add_sequel
from tiltyard.web.forms.reading import or_back_to, ticked, typed
from tiltyard.web.pages.gm.desk import desk
from tiltyard.web.pages.gm.frame import pages
from tiltyard.web.site.once import once
from tiltyard.web.site.shared import site
from tiltyard.web.site.tournament import host_of


@pages.post("/sequel")
@or_back_to(desk)
@once
def sequel(t: int) -> ResponseReturnValue:
    host = host_of(t)
    carry = [what for what in host.view().tournament.carries if ticked(f"carry-{what}")]
    new = add_sequel(site().save, host, typed("name"), carry)
    flash("The next tournament is open, and the players' links lead to it.")
    return redirect(url_for("gm.desk", t=new.id), 303)


@pages.get("/chronicle.zip")
@or_back_to(desk)
def chronicle(t: int) -> ResponseReturnValue:
    from tiltyard.web.site.public_files import public_files  # its parser is slow to import

    with ZipFile(packed := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in public_files(current_app.extensions["another_app"](), host_of(t)):
            archive.writestr(f"chronicle/{name}", content)
    packed.seek(0)
    return send_file(packed, as_attachment=True, download_name="chronicle.zip", max_age=0)
