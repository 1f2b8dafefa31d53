"""The routes. Each passes a request on to the session or to a view of it."""

from pathlib import Path
from typing import Any

from flask import Blueprint, Flask, Response, abort, request
from werkzeug.exceptions import HTTPException

from narratives.errors import InputError
from narratives.grouping.actions import LONGEST_NAME, parse_line
from narratives.grouping.session import Session, StaleError
from narratives.report.page import render
from narratives.web.guard import guard
from narratives.web.summary import summary
from narratives.web.views import Views

_SCRIPT = Path(__file__).parent / "scripts" / "main.js"


def make_app(session: Session, token: str, port: int) -> Flask:
    app = Flask(__name__, static_folder=None)
    guard(app, token, port)
    app.register_blueprint(_routes(session), url_prefix=f"/{token}")

    @app.errorhandler(InputError)
    def refuse(error: InputError) -> tuple[dict[str, str], int]:
        return {"error": str(error)}, 409 if isinstance(error, StaleError) else 400

    @app.errorhandler(HTTPException)
    def explain(error: HTTPException) -> tuple[dict[str, str | None], int]:
        return {"error": error.description}, error.code or 500

    return app


def _routes(session: Session) -> Blueprint:
    routes, views = Blueprint("group", __name__), Views(session)

    @routes.get("/")
    def page() -> str:
        shown = {"folder": session.folder.resolve().name, "longest_name": LONGEST_NAME}
        simulated = session.index.record.simulated
        return render("narratives.web:group.html", scripts=[_SCRIPT], simulated=simulated, **shown)

    @routes.get("/state")
    def state() -> dict[str, Any]:
        with session.current():
            if session.unsaved:
                session.save()
            return summary(session)

    @routes.post("/actions")
    def act() -> dict[str, Any]:
        if not request.is_json:
            abort(415, "An action is sent as JSON.")
        action = parse_line(request.get_data(), "The action")
        with session.current():
            session.act(action, request.args.get("revision"))
            return summary(session)

    @routes.get("/map")
    def map_of_source() -> dict[str, Any]:
        with session.current():
            return views.map(request.args["view"])

    @routes.get("/matrix.png")
    def matrix() -> Response:
        with session.current():
            picture = views.matrix(request.args.get("view", ""), "before" in request.args)
        return Response(picture, mimetype="image/png")

    @routes.get("/neighbours")
    def neighbours() -> list[dict[str, Any]]:
        with session.current():
            return views.neighbours(request.args["case"], request.args.get("view", ""))

    @routes.get("/thumbnail")
    def thumbnail() -> Response:
        index, case = session.index, request.args["case"]
        if case not in index.record.images:
            abort(404)
        path = index.thumbnail(case).resolve()
        if not (path.is_relative_to(index.folder.resolve()) and path.is_file()):
            abort(404)
        kept = {"Cache-Control": "private, max-age=600"}
        return Response(path.read_bytes(), mimetype="image/jpeg", headers=kept)

    return routes
