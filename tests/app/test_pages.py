import json
import re

from somlab.app.templating import STATIC_FOLDER, module_graph


def test_the_first_scene_runs_on_a_server_with_low_limits(limited_client):
    client = limited_client(max_nodes=12, max_rows=100)
    scene = json.loads(re.search(r'id="first-scene">(.*?)</script>', client.get("/").text)[1])
    body = {"points": scene["data"]["points"], "model": scene["methods"][0]["model"]}
    last = json.loads(client.post("/api/run", json=body).text.splitlines()[-1])
    assert (len(body["points"]), len(last["nodes"]), last["stop"]) == (100, 12, "converged")


def test_the_module_graph_holds_static_imports_and_no_lazy_ones():
    graph = module_graph("js/main.js")
    assert "js/draw/geometry.js" in graph
    assert "js/race/race.js" not in graph
    assert all((STATIC_FOLDER / path).is_file() for path in graph)
