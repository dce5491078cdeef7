<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/">
<channel>
<title>Harbour Dispatch</title>
<link>https://dispatch.example/</link>
<language>en</language>
<item>
  <title>Electric ferry Petrel enters service</title>
  <link>https://dispatch.example/ferry-electric</link>
  <pubDate>Thu, 19 Mar 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>The electric ferry Petrel entered service between Quillhaven and Sable Isle on Thursday. It carries 220 passengers and makes the crossing in 25 minutes.</p>]]></content:encoded>
</item>
<item>
  <title>Quillhaven tram to open on 4 May</title>
  <link>https://gazette.example/tram-opening</link>
  <pubDate>Wed, 18 Mar 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>The Quillhaven tram will open to passengers on 4 May 2026, the transit board confirmed on Wednesday. It runs 11 kilometres from Pepper Quay to the observatory and has 14 stops.</p><p>A single tram ticket will cost 3 crowns, and children under twelve ride free. Trams will leave every 8 minutes at peak times.</p>]]></content:encoded>
</item>
<item>
  <title>Auditor puts a higher price on bridge repair</title>
  <link>https://dispatch.example/bridge-audit</link>
  <pubDate>Tue, 17 Mar 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>The repair of Gullwing Bridge cost 5.1 million crowns, the regional auditor estimates. The auditor's figure includes the ferry that was hired while the bridge was shut.</p>]]></content:encoded>
</item>
<item>
  <title>Sable Isle lighthouse is for sale</title>
  <link>https://dispatch.example/lighthouse-sale</link>
  <pubDate>Sat, 14 Mar 2026 09:00:00 +0000</pubDate>
  <description><![CDATA[<p>The lighthouse on Sable Isle has been put up for sale, and the buyer must agree to keep the lamp… Read more</p>]]></description>
</item>
<item>
  <title>Herring quota cut by 15 percent</title>
  <link>https://dispatch.example/herring-quota</link>
  <pubDate>Mon, 02 Mar 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>The fisheries office cut the herring quota by 15 percent for the coming season. Skippers will be paid for the days that their boats stay in port.</p>]]></content:encoded>
</item>
<item>
  <title>Ferry Petrel delayed by battery fault</title>
  <link>https://dispatch.example/ferry-delay</link>
  <pubDate>Tue, 17 Feb 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>A battery cooling fault delayed the sea trials of the ferry Petrel in February. The shipyard replaced both battery packs at its own expense.</p>]]></content:encoded>
</item>
<item>
  <title>Storm Wilhelmina floods Pepper Quay</title>
  <link>https://dispatch.example/storm-ingrid</link>
  <pubDate>Tue, 03 Feb 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>Storm Wilhelmina flooded 60 cellars on Pepper Quay overnight. Nobody was hurt, and the sea wall did not break.</p>]]></content:encoded>
</item>
<item>
  <title>Seal colony keeps growing</title>
  <link>https://dispatch.example/seal-count</link>
  <pubDate>Thu, 15 Jan 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>Volunteers counted 340 grey seals on Sable Isle this winter, up from 290 a year earlier.</p>]]></content:encoded>
</item>
</channel>
</rss>
