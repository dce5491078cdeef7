"""What a model costs: the server's word, else the user's setting, else the genai-prices table."""

from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from feedask.assistant.agent.budget import Price
from feedask.assistant.agent.provider.replies import Reply

SAMPLE_TOKENS = 10_000  # Some prices rise with the prompt's length, so ask about a usual one.


class Pricing:
    def __init__(
        self, model: str, base_url: str, per_million: tuple[float | None, float | None] = (None, None)
    ) -> None:
        given = [price / 1e6 for price in per_million if price is not None]
        self.price = Price(given[0], given[-1]) if given else _listed_price(model, base_url)

    def cost(self, input_tokens: int, output_tokens: int) -> float | None:
        return input_tokens * self.price.input + output_tokens * self.price.output if self.price else None

    def settle(self, reply: Reply) -> float | None:
        """The reply's cost. Where the server charges more than was expected, later requests are judged at its rate."""
        expected = self.cost(reply.input_tokens, reply.output_tokens)
        if reply.cost is None:
            return expected
        if self.price and expected and reply.cost > expected:
            self.price = Price(*(each * reply.cost / expected for each in self.price))
        elif not self.price or (not expected and reply.cost):
            rate = reply.cost / max(reply.input_tokens + reply.output_tokens, 1)
            self.price = Price(rate, rate)
        return reply.cost


def _is_local(host: str) -> bool:
    try:
        return not ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith((".local", ".localhost", ".lan", ".internal"))


def _listed_price(model: str, base_url: str) -> Price | None:
    from genai_prices import Usage, calc_price

    host = urlsplit(base_url).hostname or ""
    if _is_local(host):  # It costs nothing, or else what its owner says, whatever it is called.
        return None
    usage = Usage(input_tokens=SAMPLE_TOKENS, output_tokens=SAMPLE_TOKENS)
    # A gateway is priced as the model's maker is. A name with a tag or a path is a local or open model: unknown.
    providers = [base_url] if ":" in model or "/" in model else [base_url, None]
    for url in providers:
        with suppress(LookupError):
            listed = calc_price(usage, model, provider_api_url=url)
            return Price(float(listed.input_price) / SAMPLE_TOKENS, float(listed.output_price) / SAMPLE_TOKENS)
    return None
