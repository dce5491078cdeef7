"""One chat model's server: requests, replies and prices."""
