"""DuckDuckGo and Wikipedia, faked at the wire."""

import json
import threading
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest


class SearchEngine:
    """`hits` and `articles` are (title, address, text) rows, or a function of the query."""

    def __init__(self):
        self.hits = []
        self.articles = []
        self.queries = []
        self.status = {"duckduckgo": 200, "wikipedia": 200}
        self.silent = set()
        self._closing = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.engine = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        self._patches = pytest.MonkeyPatch()
        self._patches.setattr("ddgs.engines.duckduckgo.Duckduckgo.search_url", f"{self.url}/html/")
        self._patches.setattr("agents.tools.engines.WIKIPEDIA_API", f"{self.url}/api.php")
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()
        self._patches.undo()

    def reply(self, name, query):
        self.queries.append(query)
        if name in self.silent:
            self._closing.wait()
        rows, page = (self.hits, _html) if name == "duckduckgo" else (self.articles, _json)
        return self.status[name], page(rows(query) if callable(rows) else rows).encode()


def _html(hits):
    rows = (
        f'<div class="body"><h2>{escape(title)}</h2>'
        f'<a href="{escape(url)}">{escape(text)}</a></div>'
        for title, url, text in hits
    )
    return f"<html><body>{''.join(rows)}</body></html>"


def _json(articles):
    pages = [
        {"index": index, "title": title, "fullurl": url, "extract": text}
        for index, (title, url, text) in enumerate(articles, start=1)
    ]
    return json.dumps({"batchcomplete": True} | ({"query": {"pages": pages}} if pages else {}))


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._answer("duckduckgo", parse_qs(urlsplit(self.path).query)["q"][0])

    def do_POST(self):
        form = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
        self._answer("wikipedia", form["gsrsearch"][0])

    def _answer(self, name, query):
        status, body = self.server.engine.reply(name, query)
        try:
            self.send_response(status)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)
        except ConnectionError:
            self.close_connection = True

    def log_message(self, *_):
        pass
