"""An OpenAI-style server on loopback that says what a test tells it to, and keeps every request."""

import json
import random
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

THINGS = ["kettles", "ladders", "otters", "plums", "violins", "glaciers", "buttons", "lanterns", "marbles", "herons"]


def invented(body):
    return "Frankly {} outrank {} and {} beside {} or {}.".format(*random.Random(str(body)).sample(THINGS, 5))


class ChatServer(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url, self.bodies, self.reply, self.status = f"http://127.0.0.1:{self.server_port}", [], invented, 200
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    @property
    def prompt(self):
        """All the text of the last request."""
        return "\n".join(message["content"] for message in self.bodies[-1]["messages"])


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.answer({"data": [{"id": "scripted"}]})

    def do_POST(self):
        self.server.bodies.append(body := json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.answer({"choices": [{"message": {"content": self.server.reply(body)}, "finish_reason": "stop"}]})

    def answer(self, data):
        self.send_response(self.server.status if self.path.startswith("/v1/") else 404)
        self.end_headers()
        self.wfile.write(json.dumps(data).encode())

    def log_message(self, *_):
        pass
