"""ClickHouse's HTTP interface, as far as its client needs it, in front of chdb: the real engine, embedded.

The user `reader` has a password, and can change neither a table nor a setting.
"""

import re
import ssl
import sys
from base64 import b64decode
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qsl, urlsplit

PASSWORDS = {"default": "", "reader": "s3cret/@ word"}
NOT_SETTINGS = re.compile("query|database|session_id|query_id|wait_end.*|.*http.*|client_protocol_version")


class Front(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        self.answer(200, b"Ok.\n")

    def do_POST(self):
        options = dict(parse_qsl(urlsplit(self.path).query))
        statement = options.get("query", "") + self.rfile.read(int(self.headers["Content-Length"])).decode()
        user, _, password = b64decode(self.headers.get("Authorization", "")[6:]).decode().partition(":")
        try:
            if PASSWORDS.get(user or "default") != password:
                raise RuntimeError(
                    f"Code: 516. DB::Exception: {user}: Authentication failed: password is incorrect, "
                    "or there is no user with such name. (AUTHENTICATION_FAILED)"
                )
            self.answer(200, run(statement, options, is_read_only=user == "reader"))
        except RuntimeError as error:
            self.answer(500, str(error).encode(), re.search(r"Code: (\d+)|$", str(error))[1])

    def answer(self, status, body, code=None):
        self.send_response(status)
        self.send_header("Content-Length", len(body))
        if code:
            self.send_header("X-ClickHouse-Exception-Code", code)
        self.end_headers()
        self.wfile.write(body)


def run(statement, options, is_read_only):
    """chdb gives each query an id of its own, so the client's is kept as a comment."""
    statement = re.sub("^KILL QUERY WHERE query_id", "KILL QUERY WHERE Settings['log_comment']", statement)
    asked = re.search(r"\sFORMAT (\w+)\s*$", statement)
    with closing(chdb.connect("data")) as connection:
        connection.query(f"USE `{options.get('database', 'default')}`")
        connection.query(f"SET log_comment = '{options.get('query_id', '')}'")
        if is_read_only:
            connection.query("SET readonly = 1")
        for name, value in options.items():
            if not NOT_SETTINGS.fullmatch(name):
                connection.query(f"SET {name} = '{value}'")
        return connection.query(statement, asked[1] if asked else "TabSeparated").bytes()


if __name__ == "__main__":
    import chdb

    port, secure_port, certificate, key = sys.argv[1:]
    keeps_it_open = chdb.connect("data")
    secure = ThreadingHTTPServer(("127.0.0.1", int(secure_port)), Front)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    secure.socket = context.wrap_socket(secure.socket, server_side=True)
    Thread(target=secure.serve_forever, daemon=True).start()
    ThreadingHTTPServer(("127.0.0.1", int(port)), Front).serve_forever()
