"""A Jupyter server extension that packs my-work.zip whenever it is asked for.

The link in the index outlives its kernel. If it led to a stored zip, it would give old work.
"""

import asyncio
import os
from pathlib import Path

from jupyter_server.auth.decorator import authorized
from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.serverapp import ServerApp
from jupyter_server.utils import url_path_join
from tornado.web import authenticated

from course.download import ARCHIVE, PACKED_ON_CLICK, pack


class DownloadHandler(JupyterHandler):
    auth_resource = "contents"

    @authenticated
    @authorized
    async def get(self) -> None:
        self.check_xsrf_cookie()  # as Jupyter does for any other file
        content = await asyncio.to_thread(pack, Path(self.settings[PACKED_ON_CLICK]))
        self.set_attachment_header(ARCHIVE)
        self.set_header("Content-Type", "application/zip")
        self.set_header("Cache-Control", "no-store")
        await self.finish(content)


def _load_jupyter_server_extension(server: ServerApp) -> None:
    folder = str(Path(server.root_dir).resolve())
    server.web_app.settings[PACKED_ON_CLICK] = os.environ[PACKED_ON_CLICK] = folder
    address = url_path_join(server.base_url, "files", ARCHIVE.replace(".", r"\."))
    server.web_app.add_handlers(".*$", [(address, DownloadHandler)])
