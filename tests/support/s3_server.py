"""moto's S3 on 127.0.0.1. It prints its port, and /sent gives the bytes of data files that it has served."""

import logging

from moto.server import create_backend_app
from werkzeug.serving import make_server

s3 = create_backend_app("s3")
sent = []


def counting(environ, start_response):
    path = environ["PATH_INFO"]
    if path == "/sent":
        start_response("200 OK", [])
        return [str(sum(sent)).encode()]
    body = b"".join(s3(environ, start_response))
    if environ["REQUEST_METHOD"] == "GET" and path.endswith((".parquet", ".csv")):
        sent.append(len(body))
    return [body]


logging.getLogger("werkzeug").setLevel(logging.ERROR)
server = make_server("127.0.0.1", 0, counting, threaded=True)
print(server.port, flush=True)
server.serve_forever()
