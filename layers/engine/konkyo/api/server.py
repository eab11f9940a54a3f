"""Serving the application from this process."""

import ipaddress
import signal
import socket
import sys
from urllib.parse import urlsplit

import uvicorn

from konkyo.api.access import Access
from konkyo.api.app import create_app
from konkyo.base.errors import BadInput
from konkyo.contract.operation import LOCAL
from konkyo.identity.keys import has_keys
from konkyo.identity.settings import put_in_force
from konkyo.pipeline.config import Config
from konkyo.service import upkeep
from konkyo.service.core import Service

LOOPBACK_NAMES = ("localhost", "127.0.0.1", "[::1]")
MIN_KEY_CHARS = 16


def access_for(service: Service, host: str, key: str | None, config: Config) -> Access:
    settings, allowed_hosts = config.access(), config.allowed_hosts
    try:
        loopback = host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        raise BadInput(f"--host takes an IP address or localhost, not {host}.") from None
    # Other names mean a proxy in front, and so callers from other machines. So do sign-in and Slack.
    private = loopback and not (allowed_hosts or settings.sign_in or settings.slack)
    if not private and key and len(key) < MIN_KEY_CHARS:
        raise BadInput(f"A key that other machines can try needs at least {MIN_KEY_CHARS} characters.")
    if not (private or key or settings.sign_in) and not has_keys(service.engine.store.catalog):
        raise BadInput(
            "Refusing to serve other machines without a key. "
            "Run `konkyo keys create NAME --role admin`, or set KONKYO_API_KEY."
        )
    engine = service.engine
    for secret in settings.secrets():
        if engine.read_secret:
            engine.read_secret(secret)
    put_in_force(engine.store.catalog, engine.chain, settings, LOCAL.name)
    public = [str(urlsplit(settings.sign_in.url).hostname)] if settings.sign_in else []
    names = frozenset(name.lower() for name in (*LOOPBACK_NAMES, host, *allowed_hosts, *public))
    return Access(key, keyless=private, hosts=names if loopback or allowed_hosts else None, settings=settings)


def bind(host: str, port: int) -> socket.socket:
    """Take the port before the slow start, but do not listen until ready."""
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, proto=socket.IPPROTO_TCP)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
    except OSError as error:
        listener.close()
        raise BadInput(f"Cannot use {host} port {port}: {error.strerror}. Choose another with --port.") from None
    return listener


def serve(service: Service, access: Access, listener: socket.socket) -> None:
    config = uvicorn.Config(
        create_app(service, access),
        log_level="warning",
        access_log=False,
        server_header=False,
        proxy_headers=False,
        timeout_keep_alive=75,
    )
    # uvicorn raises the signal again once it has drained. By default that would kill the process before it seals.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with upkeep.running(service):
        uvicorn.Server(config).run([listener])
