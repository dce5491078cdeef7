<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/">
<channel>
<title>The Orrery</title>
<link>https://orrery.example/</link>
<language>en</language>
<item>
  <title>Comet Pellucid will be visible in April</title>
  <link>https://orrery.example/comet</link>
  <pubDate>Thu, 19 Mar 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>Comet Pellucid will pass closest to Earth on 21 April and should be visible without a telescope. The comet was discovered by Tomasz Okonkwo-Reyes, a night porter with a home-made reflector.</p>]]></content:encoded>
</item>
<item>
  <title>A battery made of moss runs a sensor for a year</title>
  <link>https://orrery.example/moss-battery</link>
  <pubDate>Tue, 10 Mar 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>Researchers at Marrowby Institute powered a weather sensor for 400 days with a battery made of living moss. The moss battery delivers 2 milliwatts, which is too little for a phone.</p>]]></content:encoded>
</item>
<item>
  <title>A new snail has a transparent shell</title>
  <link>https://orrery.example/glass-frog</link>
  <pubDate>Thu, 26 Feb 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>A snail with a fully transparent shell has been found in the Drumlow caves. Its heart can be seen beating, and biologists have named it Vitrella timida.</p>]]></content:encoded>
</item>
<item>
  <title>Naps did not improve memory in a large trial</title>
  <link>https://orrery.example/sleep-study</link>
  <pubDate>Sat, 14 Feb 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>A trial of 1,200 students at Marrowby Institute found that afternoon naps did not improve memory. The nappers did report a better mood.</p>]]></content:encoded>
</item>
<item>
  <title>Ice core holds 90,000 years of pollen</title>
  <link>https://orrery.example/ice-core</link>
  <pubDate>Sun, 01 Feb 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>An ice core from the Hollin glacier holds pollen from the last 90,000 years. The core is 610 metres long and took three summers to drill.</p>]]></content:encoded>
</item>
<item>
  <title>Bees prefer crooked hedges</title>
  <link>https://orrery.example/bee-maps</link>
  <pubDate>Thu, 22 Jan 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>Bumblebees visit crooked hedges twice as often as straight ones, a field study in Drumlow found. The authors think that the bends give shelter from the wind.</p>]]></content:encoded>
</item>
<item>
  <title>The Hollin telescope gets a new mirror</title>
  <link>https://orrery.example/telescope</link>
  <pubDate>Mon, 12 Jan 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>The Hollin telescope now has a mirror 6.5 metres across. The mirror travelled up the mountain at walking pace for four days.</p>]]></content:encoded>
</item>
</channel>
</rss>
