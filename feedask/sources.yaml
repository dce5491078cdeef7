# The feeds that `feedask ingest` collects. Edit this file, or use `feedask add` and `feedask remove`.
#
#   - name: What citations call it     optional; the feed's own title by default
#     url: https://example.com/feed    or `path:` for a feed file or a folder of Markdown
#     tags: [tech]                     optional; for `--source` and `digest --tag`
#     full_text: auto                  auto fetches the page behind a teaser; or always, or never
#
# docs/sources.md has the other keys: timezone, proxy and headers.

sources:
  # English
  - name: BBC News
    url: https://feeds.bbci.co.uk/news/world/rss.xml
    tags: [news]
  - name: The Guardian
    url: https://www.theguardian.com/world/rss
    tags: [news]
  - name: Ars Technica
    url: https://feeds.arstechnica.com/arstechnica/index
    tags: [tech]
  - name: Simon Willison
    url: https://simonwillison.net/atom/everything/
    tags: [tech, ai]
  - name: Go blog
    url: https://go.dev/blog/feed.atom
    tags: [tech]

  # 中文
  - name: 阮一峰的网络日志
    url: https://www.ruanyifeng.com/blog/atom.xml
    tags: [tech]
  - name: 少数派
    url: https://sspai.com/feed
    tags: [tech]
  - name: Solidot
    url: https://www.solidot.org/index.rss
    tags: [tech, news]
  - name: 爱范儿
    url: https://www.ifanr.com/feed
    tags: [tech]
