"""One Answer, shown as terminal text, Markdown or HTML. In each, what feeds and models wrote stays text."""
