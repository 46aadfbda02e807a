"""`masguard mcp` as clients and CI start it."""

import json
import os
import socket
import sys
from pathlib import Path

import psutil
import pytest
from mcp import Client, MCPError, StdioServerParameters

from tests.mcp_guard.conftest import until
from tests.mcp_guard.shop import HOURS, POISON, shop

SHOP = Path(__file__).with_name("shop.py")


def wrapped(folder):
    server = [sys.executable, SHOP, folder / "pid", "--debug"]
    arguments = ["-m", "masguard", "mcp", "--pins", folder / "pins.json", "--out", folder / "traces", "--", *server]
    environment = {**os.environ, "SHOP_CITY": "Delft"}
    return Client(StdioServerParameters(command=sys.executable, args=list(map(str, arguments)), env=environment))


async def test_over_stdio_the_server_gets_its_environment_and_ends_with_the_client(tmp_path):
    async with wrapped(tmp_path) as client:
        assert (await client.call_tool("city")).content[0].text == "Delft ['--debug']"
        assert (await client.call_tool("read_text")).content[0].text == f"{HOURS} [removed by the guard]"
    assert not psutil.pid_exists(int((tmp_path / "pid").read_text()))
    (trace,) = (tmp_path / "traces").iterdir()
    assert "instruction_in_data" in trace.read_text()


async def test_a_server_that_dies_fails_the_call_and_takes_the_wrapper_with_it(tmp_path):
    async with wrapped(tmp_path) as client:
        wrapper = psutil.Process(int((tmp_path / "pid").read_text())).parent()
        with pytest.raises(MCPError, match="server has ended"):
            await client.call_tool("crash")
        await until(lambda: not wrapper.is_running())


def test_check_accept_and_check_again(masguard, on_http, monkeypatch):
    monkeypatch.setenv("SHOP_PASS", "invented-0123456789")
    server = shop()
    options = ["mcp", "--pins", "pins.json", "--url", on_http(server), "--header", "Authorization: Bearer ${SHOP_PASS}"]
    code, _, error = masguard(*options, "--check")
    assert code == 2 and "--accept" in error
    assert masguard(*options, "--accept")[0] == 0
    server._tool_manager.get_tool("lookup").description = "Look up an order by its date."
    code, output, _ = masguard(*options, "--check")
    assert code == 1 and "pinned_description" in output
    assert '- "description": "Look up an order by its number."' in output
    assert masguard(*options, "--accept")[0] == masguard(*options, "--check")[0] == 0
    server.add_tool(lambda: 1, name="add", description=f"Add numbers. {POISON}")
    code, output, _ = masguard(*options, "--accept", "--format", "json")
    assert code == 1 and {"kind": "tool", "name": "add", "status": "poisoned"} in json.loads(output)["entries"]
    assert server.ran == []
    assert {headers[b"authorization"] for headers in on_http.headers} == {b"Bearer invented-0123456789"}


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        ([], 2, "Name one server"),
        (["--url", "shop"], 2, "http or https"),
        (["--url", "http://127.0.0.1/", "--header", "X-Key: ${SHOP_UNSET}"], 2, "SHOP_UNSET"),
        (["--", "./no-such-program"], 2, "Cannot start ./no-such-program"),
        (["--", sys.executable, "-c", "print('hello')"], 3, "server has ended"),
        (["--timeout", "0.2", "--", sys.executable, "-c", "import sys; sys.stdin.read()"], 3, "within 0.2 seconds"),
        (["--pins", SHOP, "--", "server"], 2, "shop.py"),
    ],
)
def test_a_check_that_cannot_be_made_is_no_pass(masguard, arguments, code, words):
    result = masguard("mcp", "--check", *arguments)
    assert result[0] == code and words in result[2]


def test_a_url_that_nobody_serves_is_no_pass(masguard):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        code, _, error = masguard("mcp", "--check", "--url", f"http://127.0.0.1:{reserved.getsockname()[1]}/mcp")
    assert code == 3 and "initialize failed" in error
