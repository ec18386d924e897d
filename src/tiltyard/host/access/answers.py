"""A request that comes twice acts once, and gets the same answer again from any process.

An answer may hold a link or an order. So it is enciphered with the request's secret, of which the
save keeps only a hash.
"""

import hashlib
import json
import time
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress

from sqlalchemy.exc import IntegrityError

from tiltyard.engine.storing import Json
from tiltyard.errors import Refused
from tiltyard.store import web_tables
from tiltyard.store.database import Database, StorageError
from tiltyard.store.web_tables import Rows

KEPT_FOR = 7 * 24 * 3600  # seconds
PATIENCE = 60  # seconds; by then the process that took the first request has died


class Answer:
    """To the request that this secret stands for."""

    def __init__(self, database: Database, secret: bytes) -> None:
        self.rows, self.secret = Rows(database, web_tables.answers), secret
        self.digest = hashlib.sha256(b"name" + secret).hexdigest()

    def given(self) -> Json | None:
        """If the request has come before. It waits for one that is still at work."""
        while row := self.rows.first(digest=self.digest):
            if row.answer is not None:
                return dict(json.loads(zlib.decompress(self._cipher(row.answer))))
            if time.time() > row.at + PATIENCE:
                self.rows.drop(digest=self.digest)
                raise Refused("this was sent before and may have been done; look before you resend")
            time.sleep(0.05)
        return None

    def once(self, act: Callable[[], Json]) -> Json:
        """It holds no lock while it acts. An act that fails may be tried again."""
        while not self._claim():
            if (answer := self.given()) is not None:
                return answer
        try:
            answer = act()
        except Exception:
            self.rows.drop(digest=self.digest)
            raise
        with suppress(StorageError):  # the act is done, and its sender must hear so
            self.rows.change({"answer": self.packed(answer)}, digest=self.digest)
        return answer

    def _claim(self) -> bool:
        table = self.rows.table
        try:
            with self.rows.database.transaction() as connection:
                self.rows.add(digest=self.digest, at=time.time())
                connection.execute(table.delete().where(table.c.at < time.time() - KEPT_FOR))
        except IntegrityError:
            return False
        return True

    def packed(self, answer: Json) -> bytes:
        return self._cipher(zlib.compress(json.dumps(answer).encode()))

    def _cipher(self, data: bytes) -> bytes:
        """Its own inverse. A secret enciphers one answer only."""
        pad = hashlib.shake_256(b"pad" + self.secret).digest(len(data))
        return (int.from_bytes(data) ^ int.from_bytes(pad)).to_bytes(len(data))


class AnswerBatch:
    """For acts that share a commit, and so are done once or not at all. It takes two statements."""

    def __init__(self, database: Database, requests: Sequence[Answer]) -> None:
        self.rows = Rows(database, web_tables.answers)
        self._came = {row.digest for row in self.rows.among("digest", [x.digest for x in requests])}
        self._new: dict[str, tuple[Json, bytes]] = {}

    def once(self, request: Answer, act: Callable[[], Json]) -> Json:
        if request.digest in self._came and (answer := request.given()) is not None:
            return answer
        if request.digest not in self._new:
            self._new[request.digest] = (answer := act(), request.packed(answer))
        return self._new[request.digest][0]

    def write(self) -> None:
        now = time.time()
        if rows := [{"digest": x, "at": now, "answer": new[1]} for x, new in self._new.items()]:
            self.rows.add_all(rows)
