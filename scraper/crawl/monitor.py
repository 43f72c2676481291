"""Watching a run's latest steps, and raising an alert when they fail or are slow."""

import asyncio
from collections import deque
from datetime import UTC, datetime, timedelta
from typing import Any

import requests

from extraction.llm.failures import fault_of
from extraction.messages import Message, message
from extraction.records import Pause, PauseKind
from scraper.catalogue import words
from scraper.config import Config
from scraper.crawl.pause import PauseSignal
from scraper.output import terminal
from storage.db.store import Store, now
from storage.runs.events import Event, EventKind, Health, Status, write_event
from storage.runs.runs import Alert, Run, find_run, update_run

_WEBHOOK_SECONDS = 10


class Monitor:
    def __init__(self, store: Store, run: Run, config: Config, pause_signal: PauseSignal) -> None:
        self._store, self._run, self._config, self._pause_signal = store, run, config, pause_signal
        self._steps: deque[Event] = deque(maxlen=config.alert_window)
        # A user who resumes has seen the alert. The run pauses again only if it recovers and then fails again.
        self._armed = not (run.pause and run.pause.kind is PauseKind.FAILURES)
        self._slow = False
        self._deliveries: list[asyncio.Task[None]] = []

    def acknowledge(self) -> None:
        alerts = find_run(self._store, self._run.id).alerts
        if any(not alert.acknowledged for alert in alerts):
            seen = {"acknowledged": now(), "acknowledged_by": self._config.user}
            marked = tuple(alert if alert.acknowledged else alert.model_copy(update=seen) for alert in alerts)
            with self._store.transaction():
                update_run(self._store, self._run, alerts=marked)
                write_event(self._store, self._run.event(EventKind.ACKNOWLEDGE, approver=self._config.user))

    def record(self, event: Event) -> None:
        write_event(self._store, event)
        if event.is_outside_step:
            self._steps.append(event)
            self._judge()

    async def close(self) -> None:
        await asyncio.gather(*self._deliveries)

    def _judge(self) -> None:
        window, health = self._config.alert_window, Health.of(self._steps)
        failed = round(health.failure_rate * health.steps)
        if failed < self._config.alert_failure_rate * window:
            self._armed |= health.steps == window
        elif self._armed and not self._pause_signal.pause:
            last = next(step for step in reversed(self._steps) if step.status is Status.FAILED)
            step, fault = _cause(last)
            why = message("alert.failed", n=failed, steps=health.steps, step=step, code=fault)
            due = datetime.now(UTC) + timedelta(hours=self._config.alert_ack_hours)
            self._alert(Alert(message=message("alert.failures", why=why), due=due.isoformat()), "failures")
            self._pause_signal.set(Pause(kind=PauseKind.FAILURES, reason=message("alert.paused", why=why)))
        if not self._slow and health.steps == window and health.p95_seconds > self._config.alert_p95_seconds:
            self._slow = True
            self._alert(Alert(message=message("alert.slow", steps=window, seconds=health.p95_seconds)), "slow")

    def _alert(self, alert: Alert, code: str) -> None:
        terminal.warn(message("alert.raised", source=self._run.source, alert=alert.message))
        update_run(self._store, self._run, alerts=(*find_run(self._store, self._run.id).alerts, alert))
        self._deliveries.append(asyncio.create_task(self._deliver(alert, code)))

    async def _deliver(self, alert: Alert, code: str) -> None:
        effects, status = ["terminal"], Status.OK
        if webhook := self._config.webhook:
            run = self._run
            body = {
                "text": f"{run.source}: {words(alert.message)}",
                "run": run.id,
                "alert": code,
                "paused": bool(alert.due),
            }
            if await asyncio.to_thread(_post, webhook.get_secret_value(), body):
                effects.append("webhook")
            else:
                status = Status.FAILED
                terminal.warn(message("alert.undelivered"))
        details = {"subject": alert.time, "error_code": code, "gate_reason": words(alert.message)}
        write_event(self._store, self._run.event(EventKind.ALERT, status=status, side_effects=effects, **details))


def _cause(failure: Event) -> tuple[Message, Message]:
    """Return who failed to answer, and how. A fetch fails only when its page can't be reached."""
    if failure.step is EventKind.CALL:
        return message("alert.model"), fault_of(failure.error_code or "")
    return message("alert.site"), message("call.unreachable")


def _post(url: str, body: dict[str, Any]) -> bool:
    try:
        return requests.post(url, json=body, timeout=_WEBHOOK_SECONDS).ok
    except (requests.RequestException, ValueError):
        return False
