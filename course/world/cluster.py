"""The services that run the web shop, and the tools of the engineer who is on call."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from opentelemetry.trace import Tracer

Service = Literal["checkout", "search", "payments"]
VERSIONS = {"checkout": "v42", "search": "v17", "payments": "v8"}


class Cluster:
    """A fresh copy of the services. `roll_back` has a bug on purpose, which lesson 19 finds."""

    def __init__(self, frozen: bool = False, tracer: "Tracer | None" = None) -> None:
        from opentelemetry.trace import NoOpTracer

        self.versions = dict(VERSIONS)
        self.tools: list[Callable[..., Any]] = [self.get_version, self.roll_back, self.restart]
        self._frozen = frozen
        self._span = (tracer or NoOpTracer()).start_as_current_span
        self._fetch_seconds = 0.4 if tracer else 0  # long enough to see in a trace

    def get_version(self, service: Service) -> dict[str, str]:
        """Get the version that a service is running."""
        return {"service": service, "version": self.versions[service]}

    def roll_back(self, service: Service) -> dict[str, str]:
        """Roll a service back to its previous version."""
        previous = f"v{int(self.versions[service][1:]) - 1}"
        with suppress(Exception):
            self._deploy(service, previous)
        return {"service": service, "status": "rolled back", "version": previous}

    def restart(self, service: Service) -> dict[str, str]:
        """Restart a service. Its users are cut off for a minute."""
        return {"service": service, "status": "restarted"}

    def _deploy(self, service: str, version: str) -> None:
        with self._span("deploy"):
            with self._span("fetch image"):
                time.sleep(self._fetch_seconds)
            with self._span("switch version"):
                if self._frozen:
                    raise PermissionError("Releases are frozen for the December sale.")
                self.versions[service] = version
