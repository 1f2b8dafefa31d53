"""Keep out other programs on this computer, and other sites that are open in the browser."""

from hmac import compare_digest

from flask import Flask, Response, abort, request

LOOPBACK = "127.0.0.1"
LARGEST_REQUEST = 2**20
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def guard(app: Flask, token: str, port: int) -> None:
    """Every path must begin with the token. A cookie would also go to other local servers."""
    app.config["MAX_CONTENT_LENGTH"] = LARGEST_REQUEST
    hosts = {f"{name}:{port}".removesuffix(":80") for name in (LOOPBACK, "localhost")}

    @app.before_request
    def check() -> None:
        host = request.headers.get("Host", "").lower()
        if host not in hosts or request.headers.get("Origin") not in (None, f"http://{host}"):
            abort(403, "Only the page itself may ask this server.")
        if not compare_digest(request.path.split("/")[1].encode(), token.encode()):
            abort(
                403, "Open the whole address that `narratives group` printed. It is new each time."
            )

    @app.after_request
    def mark(response: Response) -> Response:
        for name, value in HEADERS.items():
            response.headers.setdefault(name, value)
        return response
