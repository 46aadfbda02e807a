"""A real Redis or Valkey on loopback. scripts/test installs one."""

import shutil
import socket
import subprocess
import tempfile
import time

import redis


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class RedisServer:
    def __init__(self, password="store-Pw7-k2Lq9"):
        self.port, self.password = free_port(), password
        self.url = f"redis://:{password}@127.0.0.1:{self.port}/0"
        self.client = redis.Redis.from_url(self.url)
        self._folder = tempfile.TemporaryDirectory()

    def start(self):
        program = shutil.which("redis-server") or shutil.which("valkey-server")
        assert program, "Neither redis-server nor valkey-server is installed. Run scripts/test."
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--requirepass", self.password, "--save", ""]
        self._process = subprocess.Popen([program, *options, "--dir", self._folder.name], stdout=subprocess.DEVNULL)
        while self._process.poll() is None:
            try:
                return self.client.ping()
            except redis.RedisError:
                time.sleep(0.02)
        raise AssertionError("Redis did not start.")

    def stop(self):
        """Its data stay for the next start."""
        self.client.save()
        self._process.kill()
        self._process.wait()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()
        self._folder.cleanup()
