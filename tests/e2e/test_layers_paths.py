"""What a trace keeps of a request's path: only the segments that the application spells."""

import contextlib
import http.client
import random
import shutil
import string
from urllib.parse import quote

import pytest
from harness import class_path, compile_sources, default_jdk, files_under, make_jar, prfinstrument
from layers import DATABASE, TOMCAT, read, serve, slow_requests

pytestmark = pytest.mark.skipif(default_jdk().version < 11, reason="Tomcat 10 needs Java 11")


@pytest.fixture
def packages(program):
    """The classes of tests/programs/paths, by package and entry name."""
    files = files_under(program("paths", libraries=TOMCAT, release=11))
    return {
        package: {name: content for name, content in files.items() if name.startswith(package)}
        for package in ("host", "servlet", "routes")
    }


@pytest.fixture
def visit(packages, tmp_path):
    """Sends requests such as "GET /a", and gives the endpoint and the stored path of each."""
    host = make_jar(tmp_path / "host.jar", packages["host"])

    def send(entries, requests, *properties, mapping=("", "/")):
        command = *properties, "-cp", class_path(*entries, host, *TOMCAT), "host.Host", *mapping
        with serve(tmp_path, *command) as port:
            with contextlib.closing(http.client.HTTPConnection("127.0.0.1", int(port), timeout=60)) as client:
                for request in requests:
                    client.request(*request.split())
                    with client.getresponse() as response:
                        assert (response.status, response.read()) == (200 + ("/reset/" in request), b"")
        roots = sorted((rows[0] for rows in slow_requests(tmp_path)), key=lambda root: root["start"])
        assert len(roots) == len(requests)
        return [root["method"] for root in roots], [root["path"] for root in roots]

    return send


@pytest.fixture
def traced(packages, tmp_path):
    resources = {
        "WEB-INF/web.xml": "<url-pattern>/legacy/*</url-pattern><pw>hunter</pw><url>ldap://h/key</url>",
        "shop/cart.jsp": "",
        "uploads/passport.png": "",
    }
    make_jar(tmp_path / "in.jar", {**packages["servlet"], **packages["routes"], **resources})
    prfinstrument("in.jar", "out.jar", "--layers", "web", "--strict", cwd=tmp_path)
    return ["out.jar"]


def test_a_segment_stays_only_if_the_application_spells_it(traced, visit):
    endpoints = {
        "GET /shop7/api/v2/orders/77/items/": "GET /shop7/api/v2/orders/{id}/items/",
        "GET /shop7/users/alice/avatar;jsessionid=x?size=large": "GET /shop7/users/{id}/avatar",
        "POST /shop7/archive/whoami/482913/Users": "POST /shop7/archive/whoami/{id}/{id}",
        "GET " + quote("/shop7/注文/𠮷/a b/é"): "GET /shop7/注文/𠮷/a b/{id}",
        "GET /%73hop7/%61pi/jobs/7:cancel": "GET /shop7/api/jobs/{id}:cancel",
        "GET /shop7/jobs/users.pdf/alice.smith": "GET /shop7/jobs/{id}.pdf/{id}",
        "GET /shop7/legacy/hunter/key": "GET /shop7/legacy/{id}/{id}",
        "GET /shop7/shop/cart.jsp": "GET /shop7/shop/cart.jsp",
        "GET /shop7/uploads/passport.png": "GET /shop7/{id}/{id}",
        "GET /shop7/deployed/2/deployed": "GET /shop7/deployed/2/{id}",
        "GET /shop7/cart.do": "GET /shop7/cart.do",
        "GET /shop7/alice.do": "GET /shop7/{id}.do",
        "GET /alice/../shop7/api": "GET /{id}/{id}/{id}/api",
        "PROPFIND /shop7/api": "PROPFIND /shop7/api",
        "ALICE /shop7/api": "(other) /shop7/api",
    }
    names, paths = visit(traced, endpoints, mapping=("/shop7", "/", "/deployed/2/*", "*.do"))
    assert names == list(endpoints.values())
    assert paths == [name.split(" ", 1)[1] for name in names]


@pytest.mark.jvm_bound
def test_no_random_token_reaches_the_trace(traced, visit, tmp_path):
    chance = random.Random(1)
    alphabets = (
        string.ascii_lowercase,
        string.ascii_letters + string.digits,
        string.digits,
        "0123456789abcdef-",
    )
    tokens = ["".join(chance.choices(each, k=chance.randrange(8, 40))) for each in alphabets * 100]
    shapes = "GET /reset/{}", "GET /{}/orders", "GET /api/{}.json", "GET /api;key={}", "GET /api?key={}"
    names, _ = visit(traced, [chance.choice(shapes).format(token) for token in tokens])
    assert set(names) == {"GET /reset/{id}", "GET /{id}/orders", "GET /api/{id}", "GET /api"}
    trace = next(tmp_path.glob("prf-trace/*/trace.prf")).read_bytes()
    assert b"/reset/{id}" in trace and [token for token in tokens if token.encode() in trace] == []


def test_requests_keep_their_own_paths_if_asked(traced, visit):
    names, paths = visit(traced, ["GET /users/alice;jsessionid=x/7?key=y"], "-Dprf.paths=true")
    assert (names, paths) == (["GET /users/{id}/{id}"], ["/users/alice/7"])


@pytest.mark.parametrize("together", [True, False])
def test_routes_may_be_in_another_jar_than_the_servlet(packages, visit, tmp_path, together):
    (tmp_path / "lib").mkdir()
    for name in "servlet", "routes":
        make_jar(tmp_path / f"lib/{name}.jar", packages[name])
    for source in ["lib"] if together else ["lib/servlet.jar", "lib/routes.jar"]:
        prfinstrument(source, source, "--layers", "web", cwd=tmp_path)
    assert visit(["lib/*"], ["GET /reset/users/alice"])[0] == ["GET /reset/users/{id}"]


def test_a_route_that_is_compiled_into_a_rewritten_folder_is_learned(packages, visit, tmp_path):
    shutil.unpack_archive(make_jar(tmp_path / "in.zip", packages["servlet"]), tmp_path / "classes")
    prfinstrument("classes", "classes", "--layers", "web", cwd=tmp_path)
    compile_sources(tmp_path, {"Later": 'class Later { String route = "/later"; }'})
    prfinstrument("classes", "classes", "--layers", "web", cwd=tmp_path)
    assert visit(["classes"], ["GET /reset/later/alice"])[0] == ["GET /reset/later/{id}"]


@pytest.mark.jvm_bound
def test_junk_shares_a_row_and_endpoints_are_bounded(program, tmp_path):
    prfinstrument(program("layers", libraries=DATABASE + TOMCAT), "out", "--layers", "web", cwd=tmp_path)
    flags = "-Xmx24m", "-XX:+UseSerialGC"
    result = default_jdk().java(*flags, "-cp", class_path("out", *TOMCAT), "l.Crawl", cwd=tmp_path)
    assert (
        result.stderr == "prf: this run has 1000 different endpoints; further ones are counted as (other)\n"
    )
    document = read(tmp_path, "report", "-g", "endpoint", "-n", 0)
    calls = {row["endpoint"]: row["calls"] for row in document["groups"]}
    assert (len(calls), calls["GET /{id}"], calls["(other)"]) == (1001, 500_000, 500_000 - 999)
    assert any("(other) counts 499,001 calls" in note for note in document["notes"])


def test_a_loader_with_an_index_still_gives_the_words(packages, visit, tmp_path):
    if default_jdk().version > 17:
        pytest.skip("follows no index")
    (tmp_path / "lib").mkdir()
    make_jar(tmp_path / "lib/app.jar", {**packages["servlet"], **packages["routes"]})
    index = "JarIndex-Version: 1.0\n\nindex.jar\n\napp.jar\nroutes\nservlet\n\n"
    make_jar(tmp_path / "lib/index.jar", {"META-INF/INDEX.LIST": index})
    prfinstrument("lib", "out", "--layers", "web", cwd=tmp_path)
    assert visit(["out/index.jar"], ["GET /reset/k3y"])[0] == ["GET /reset/{id}"]
