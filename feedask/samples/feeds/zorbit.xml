<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/">
<channel>
<title>Zorbit Blog</title>
<link>https://zorbit.example/</link>
<language>en</language>
<item>
  <title>Zorbit 3.2 is released</title>
  <link>https://zorbit.example/zorbit-3-2</link>
  <pubDate>Tue, 17 Mar 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>Zorbit 3.2 adds pattern matching on records and a new garbage collector called Magpie.</p><h2>Performance</h2><p>Magpie shortens the longest pause from 40 milliseconds to 3 milliseconds in the project's own benchmarks.</p><h2>Removed</h2><p>Zorbit 3.2 no longer supports 32-bit processors.</p>]]></content:encoded>
</item>
<item>
  <title>Packages must now be signed</title>
  <link>https://zorbit.example/package-signing</link>
  <pubDate>Tue, 03 Mar 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>Every package in the Zorbit registry must be signed from 1 June 2026. Unsigned packages will stay available but cannot be updated.</p>]]></content:encoded>
</item>
<item>
  <title>Calling C++ from Zorbit</title>
  <link>https://zorbit.example/cpp-bridge</link>
  <pubDate>Thu, 19 Feb 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>The new Gangway tool generates Zorbit bindings from C++ headers. Support for C# and .NET is planned but has no date.</p>]]></content:encoded>
</item>
<item>
  <title>Results of the Zorbit user survey</title>
  <link>https://zorbit.example/survey</link>
  <pubDate>Thu, 05 Feb 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>The Zorbit user survey had 6,400 replies. Slow compile times were the most common complaint, named by 38 percent of those who replied.</p>]]></content:encoded>
</item>
<item>
  <title>Zorbit 3.1 is released</title>
  <link>https://zorbit.example/zorbit-3-1</link>
  <pubDate>Tue, 20 Jan 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>Zorbit 3.1 introduces a built-in formatter and string interpolation. The formatter has no options, by design.</p>]]></content:encoded>
</item>
<item>
  <title>ZorbitConf comes to Marrowby</title>
  <link>https://zorbit.example/zorbitconf</link>
  <pubDate>Thu, 08 Jan 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>ZorbitConf 2026 will be held in Marrowby on 12 September. Talk proposals are open until the end of April.</p>]]></content:encoded>
</item>
<item>
  <title>Why Zorbit has no null</title>
  <link>https://zorbit.example/design-notes</link>
  <content:encoded><![CDATA[<p>Zorbit was created by Ilse Varnavides as a teaching language. Zorbit has no null value because her students lost more hours to it than to any other mistake.</p>]]></content:encoded>
</item>
</channel>
</rss>
