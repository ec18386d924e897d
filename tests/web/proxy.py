"""`tiltyard serve --url` behind nginx on loopback, set up as docs/online.md says."""

import re
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

from helpers import need
from web.hall import serving

# Browsers trust "localhost" even without HTTPS, so they are told that this name is loopback.
NAME = "lists.test"
GUIDE = Path(__file__).parents[2] / "docs" / "online.md"
SETTINGS = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
    access_log off;
    client_body_temp_path .; proxy_temp_path .;
    fastcgi_temp_path .; scgi_temp_path .; uwsgi_temp_path .;
    server {{
        listen 127.0.0.1:{port} ssl;
        ssl_certificate cert.pem; ssl_certificate_key key.pem;
        {location}
    }}
}}
"""
CERTIFY = f"req -x509 -newkey rsa:2048 -nodes -subj /CN={NAME} -keyout key.pem -out cert.pem"


def _free_ports():
    with socket.create_server(("127.0.0.1", 0)) as a, socket.create_server(("127.0.0.1", 0)) as b:
        return a.getsockname()[1], b.getsockname()[1]


@contextmanager
def behind_https(folder):
    """Gives a new save, its public address and the GM's link."""
    nginx = need(shutil.which("nginx") or shutil.which("/usr/sbin/nginx"), "nginx")
    openssl = need(shutil.which("openssl"), "OpenSSL")
    subprocess.run([openssl, *CERTIFY.split()], cwd=folder, check=True, capture_output=True)
    (outer, inner), save = _free_ports(), folder / "new.save"
    location = re.search(r"(?s)location / \{.*?\}", GUIDE.read_text())[0]
    location = location.replace(":8750", f":{inner}")
    (folder / "nginx.conf").write_text(SETTINGS.format(port=outer, location=location))
    with (
        serving(save, "--port", str(inner), "--url", f"https://{NAME}:{outer}") as (_, *public),
        subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as proxy,
    ):
        try:
            while not (folder / "nginx.pid").exists():  # it is written once the port is bound
                assert proxy.poll() is None, "nginx did not start"
                time.sleep(0.02)
            yield save, *public
        finally:
            proxy.terminate()
