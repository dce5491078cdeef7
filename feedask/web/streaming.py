"""Server-sent events for slow work: its progress, then its result. Leaving the page stops it, as Stop does."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable

from starlette.concurrency import run_in_threadpool
from starlette.responses import Response, StreamingResponse

from feedask.assistant.journal import Event
from feedask.assistant.pipeline import Asking
from feedask.errors import FeedaskError
from feedask.web.site import Visit


def streamed(visit: Visit, asking: Asking, work: Callable[[], dict[str, object]]) -> Response:
    token = visit.text("token")

    def outcome() -> dict[str, object]:
        try:
            return {"kind": "answer", **work()}
        except FeedaskError as error:
            is_gone = getattr(error.args[0], "key", "") == "no_conversation"
            return {"kind": "error", "text": visit.explain(error), "is_gone": is_gone}

    async def events() -> AsyncIterator[str]:
        loop, queue = asyncio.get_running_loop(), asyncio.Queue[Event | None]()

        def listen(event: Event) -> None:
            loop.call_soon_threadsafe(queue.put_nowait, event)

        asking.listener, visit.site.stops[token] = listen, asking.cancelled
        working = asyncio.ensure_future(run_in_threadpool(outcome))
        working.add_done_callback(lambda _: queue.put_nowait(None))
        try:
            while event := await queue.get():
                yield f"data: {json.dumps(event._asdict())}\n\n"
            yield f"data: {json.dumps(working.result())}\n\n"
        finally:
            asking.cancelled.set()
            visit.site.stops.pop(token, None)

    return StreamingResponse(events(), media_type="text/event-stream")
