"""Try a model with a real tool call, as a question would."""

import threading

from feedask.assistant.agent.budget import Allowance
from feedask.assistant.agent.ledger import Ledger
from feedask.assistant.agent.prompting import prompt
from feedask.assistant.agent.provider.client import ModelClient
from feedask.assistant.agent.provider.replies import ModelError
from feedask.assistant.agent.transcript import Transcript
from feedask.assistant.search.registry import REGISTRY
from feedask.errors import FeedaskError
from feedask.messages import Message

# A reasoning model refuses a tiny cap, or spends it all on thinking.
PROBE = Allowance(reply_tokens=1000, seconds=60)


def probe(client: ModelClient) -> bool:
    """Whether it called the tool. The client is left adapted to its server. Raises FeedaskError if it cannot reply."""
    while True:
        transcript = Transcript("", prompt("probe"), "", {}, Ledger())
        messages = transcript.messages(client, as_text=client.calls_as_text, is_last=False)
        tools = [] if client.calls_as_text else REGISTRY.for_model()
        try:
            reply = client.complete([each for each in messages if each["content"]], tools, PROBE, threading.Event())
            return bool(reply.calls)
        except ModelError as error:
            if not client.adapt_to(error):
                cause = error.args[0] or Message("no_reply_in_time")
                raise FeedaskError(Message("model_failed", model=client.model, cause=cause)) from error
