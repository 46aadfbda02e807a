"""Follows a page as its reader would: saves its files, runs its commands and code, and compares its output."""

import contextlib
import io
import os
import re
import runpy
import socket
import subprocess
import sys
import threading
import time
import tomllib
from pathlib import Path

import httpx
import pytest
import uvicorn
from agents import set_default_openai_api

from masguard.cli import main
from tests.docs.checking import check
from tests.docs.pages import blocks_of, commands_of

ONLY_CHECKED = (
    "pip install",
    "scripts/",
    "masguard tools tune",
    "masguard tools bench --model local:tuned",
    "masguard forecast",
    "masguard serve --forecast",
    "masguard run team.py",
    "python examples/service/start.py",  # tests/service/test_example.py runs it.
)
"""These install packages, train or sample a model, or run for ever."""


class Reader(contextlib.ExitStack):
    """`addresses` maps each address on the page to the loopback one that stands in for it. Ports become free ones."""

    def __init__(self, folder, addresses=None):
        super().__init__()
        self.patch = self.enter_context(pytest.MonkeyPatch.context())
        self.patch.chdir(folder)
        self.patch.setenv("COLUMNS", "80")
        self.patch.setattr(sys, "path", ["", *sys.path])
        self.callback(set_default_openai_api, "responses")  # The desk changes this for the whole process.
        self.callback(_forget_modules_in, folder)
        self.addresses = dict(addresses or {})
        self.names, self.printed, self.not_printed = {}, "", []
        self.has_plugin = False

    def follow(self, page):
        for block in blocks_of(page):
            match block.language, block.file:
                case "text", _:
                    self._compare(block.text)
                case "sh", _:
                    with self._capturing():
                        for command in commands_of(block.text):
                            self._run(command)
                case "python", None:
                    self._start_afresh()
                    with self._capturing():
                        exec(block.text, self.names)
                case "python", file if Path(file).exists():
                    assert block.text in Path(file).read_text(), f"{file} has other lines than the page shows"
                case "diff", file:
                    self._edit(Path(file), block.text)
                case "toml", _:
                    self._install_entry_points(block.text)
                case _, file:
                    assert file, f"The page does not say where this goes:\n{block.text}"
                    Path(file).parent.mkdir(parents=True, exist_ok=True)
                    Path(file).write_text(block.text, encoding="utf-8")

    @contextlib.contextmanager
    def _capturing(self):
        try:
            with contextlib.redirect_stdout(io.StringIO()) as out:
                yield
        finally:
            self.printed = out.getvalue()
            print(self.printed)

    def _compare(self, shown):
        """A line of three dots stands for what the page leaves out."""
        printed = " ".join(self.printed.split())
        parts = [" ".join(part.split()) for part in re.split(r"^\.\.\.$", shown, flags=re.MULTILINE)]
        self.not_printed += [part for part in parts if part not in printed]

    def _edit(self, path, diff):
        old, new = ("".join(re.findall(rf"^[ {sign}](.*\n)", diff, re.MULTILINE)) for sign in "-+")
        assert path.read_text().count(old) == 1
        path.write_text(path.read_text().replace(old, new))

    def _install_entry_points(self, project):
        (installed := Path("own-1.dist-info")).mkdir()
        (installed / "METADATA").write_text("Name: own\nVersion: 1\n")
        ((group, entries),) = tomllib.loads(project)["project"]["entry-points"].items()
        (installed / "entry_points.txt").write_text("\n".join([f"[{group}]", *map(" = ".join, entries.items())]))
        self.has_plugin = True

    def _run(self, command):
        if " ".join(command.words).startswith(ONLY_CHECKED):
            return check(command.words)
        words = [self._on_loopback(word) for word in command.words]
        self._start_afresh()
        code = 0
        match words:
            case [*server, "&"]:
                self._serve(server, port=int(next(word for word in server if word.isdigit())))
            case ["export", *settings]:
                for setting in settings:
                    self.patch.setenv(*setting.split("=", 1))
            case ["cd", folder]:
                self.patch.chdir(folder)
            case ["cp", *_]:
                subprocess.run(words, check=True)
            case ["curl", *options, url]:
                print(httpx.request(options[-1] if options else "GET", url, timeout=60).raise_for_status().text)
            case ["masguard", *arguments] if self.has_plugin:  # A plug-in would stay loaded for every later test.
                started = [sys.executable, "-m", "masguard", *arguments]
                done = subprocess.run(started, stdout=subprocess.PIPE, text=True)
                print(done.stdout)
                code = done.returncode
            case ["masguard", *arguments]:
                with pytest.raises(SystemExit) as ended:
                    main(arguments)
                code = ended.value.code
            case ["pytest", *arguments]:
                code = pytest.main([*arguments, "-p", "no:timeout"])
            case _:
                self._run_script(words)
        assert code == command.exit_code, command.words

    def _start_afresh(self):
        """As a new process would: with the reader's files imported anew, and no connection of an earlier loop's."""
        _forget_modules_in(Path.cwd())
        self.patch.setattr("agents.models.openai_provider._http_client", None)

    def _run_script(self, words):
        with pytest.MonkeyPatch.context() as patch:
            for setting in words[: words.index("python")]:
                patch.setenv(*setting.split("=", 1))
            patch.setattr(sys, "argv", words[words.index("python") + 1 :])
            runpy.run_path(sys.argv[0], run_name="__main__")

    def _on_loopback(self, word):
        if re.fullmatch(r"8\d\d\d", word):
            with socket.create_server(("127.0.0.1", 0)) as probe:
                port = probe.getsockname()[1]
            self.addresses[f"http://127.0.0.1:{word}"] = f"http://127.0.0.1:{port}"
            return str(port)
        # An address with no stand-in is a KeyError, so that nothing but the tests' own servers is ever reached.
        return re.sub(r"https?://[^/]+", lambda address: self.addresses[address[0]], word)

    def _serve(self, words, port):
        if words[0] == "uvicorn":
            server = uvicorn.Server(uvicorn.Config(words[1], port=port, log_config=None))
            (thread := threading.Thread(target=server.run)).start()
            self.callback(thread.join)
            self.callback(setattr, server, "should_exit", True)
            is_running = thread.is_alive
        else:
            started = [sys.executable, *(words[1:] if words[0] == "python" else ["-m", *words])]
            process = self.enter_context(subprocess.Popen(started, stdout=subprocess.DEVNULL))
            self.callback(process.terminate)

            def is_running():
                return process.poll() is None

        while is_running():
            with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                return
            time.sleep(0.1)
        pytest.fail(f"{words} did not start")


def _forget_modules_in(folder):
    for name, module in list(sys.modules.items()):
        if str(vars(module).get("__file__")).startswith(f"{folder}{os.sep}"):
            del sys.modules[name]
    sys.path_importer_cache.clear()
