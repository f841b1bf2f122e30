"""The access rules and limits of served pages, on loopback. tests/unit/test_server.c has the WebSockets."""

import hashlib
import os
import signal
import socket
import ssl
import subprocess

import pytest
from playwright.sync_api import expect
from served import wait_for

TOKEN = "correct+horse/battery=staple"


@pytest.fixture
def command(vtest, tmp_path):
    return ["scene", vtest, "-o", tmp_path / "scene.json"]


def test_by_default_only_this_machine_and_its_own_page_are_served(serve, command, throng):
    server = serve(*command)
    assert server.url == f"http://127.0.0.1:{server.port}/"
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.2", server.port))
    cases = [
        ({}, 200),
        ({"Host": "LOCALHOST:9000", "Origin": "http://localhost:9000"}, 200),
        ({"Host": f"rebound.invalid:{server.port}"}, 403),
        ({"Host": "127.0.0.1.invalid"}, 403),
        ({"Origin": "http://elsewhere.invalid"}, 403),
        ({"Origin": f"http://127.0.0.1:{server.port + 1}"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 200),
    ]
    assert [(headers, server.request("GET", "/", headers=headers).status) for headers, _ in cases] == cases
    assert "frame-ancestors 'none'" in server.request("GET", "/").headers["Content-Security-Policy"]

    assert server.request("POST", "/scene", '{"scene": {}}', {"Origin": "http://elsewhere.invalid"}).status == 403
    assert server.request("POST", "/scene", iter([b" " * 2**20] * 9)).status == 413
    assert not command[-1].exists()
    assert f"port {server.port} of 127.0.0.1 is in use" in throng(*command, "--port", server.port, status=1).stderr
    assert "Nothing was saved" in server.stop(signal.SIGINT)


@pytest.mark.parametrize("options", [[], ["--listen", "127.0.0.1"]])
def test_connections_that_are_over_or_say_nothing_do_not_pile_up(serve, command, options):
    server = serve(*command, *options)
    for _ in range(30):
        server.get("/learning")
    wait_for(lambda: len(os.listdir(f"/proc/{server.process.pid}/fd")) < 20)
    for _ in range(400):
        socket.create_connection((server.host, server.port)).close()
    server.get("/learning")
    assert len(os.listdir(f"/proc/{server.process.pid}/fd")) < 280


def test_an_address_brings_tls_and_a_token(serve, command, visit):
    server = serve(*command, "--listen", "127.0.0.2")
    assert server.origin == f"https://127.0.0.2:{server.port}"
    certificate = ssl.PEM_cert_to_DER_cert(ssl.get_server_certificate((server.host, server.port)))
    assert hashlib.sha256(certificate).hexdigest() in server.output()
    for path in ("/", "/page.js", "/frames/1", "/missing", "/?token=", f"/?token={server.token[:-1]}"):
        assert server.request("GET", path).status == 401
    assert server.request("GET", "/", headers={"Authorization": "Bearer wrong"}).status == 401
    assert server.request("GET", "/", headers={"Authorization": f"Bearer {server.token}"}).status == 200
    page = visit(server, "/")
    expect(page.get_by_text("Frame 1 ·")).to_be_visible()
    assert page.evaluate("document.cookie") == ""


def test_a_certificate_and_a_token_can_be_the_users(serve, command, tmp_path):
    certificate, key, token = (tmp_path / name for name in ("certificate.pem", "key.pem", "token"))
    making = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost"
    subprocess.run([*making.split(), "-out", certificate, "-keyout", key], check=True, capture_output=True)
    token.write_text(f"{TOKEN}\r\n")
    server = serve(*command, "--listen", "localhost", "--certificate", certificate, "--key", key, "--token-file", token)
    assert server.token == TOKEN
    assert ssl.get_server_certificate((server.host, server.port), ca_certs=certificate) == certificate.read_text()
    assert server.get("/setting")["size"] == [768, 576]
    assert server.request("GET", "/setting").status == 401


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        ("--listen 0.0.0.0", 2, "means every network"),
        ("--port 70000", 2, "from 1 to 65535"),
        ("--certificate short --key short", 2, "needs --listen"),
        ("--listen 127.0.0.1 --certificate short --key short", 1, "not a certificate"),
        ("--token-file short", 1, "16 to 128"),
    ],
)
def test_settings_that_cannot_work_are_refused(throng, command, tmp_path, options, status, message):
    (tmp_path / "short").write_text("secret")
    assert message in throng(*command, *options.split(), status=status, cwd=tmp_path).stderr
