<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/">
<channel>
<title>Quillhaven Gazette</title>
<link>https://gazette.example/</link>
<language>en</language>
<item>
  <title>Quillhaven tram to open on 4 May</title>
  <link>https://gazette.example/tram-opening</link>
  <pubDate>Wed, 18 Mar 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>The Quillhaven tram will open to passengers on 4 May 2026, the transit board confirmed on Wednesday. It runs 11 kilometres from Pepper Quay to the observatory and has 14 stops.</p><p>A single tram ticket will cost 3 crowns, and children under twelve ride free. Trams will leave every 8 minutes at peak times.</p>]]></content:encoded>
</item>
<item>
  <title>Gullwing Bridge reopens after repair</title>
  <link>https://gazette.example/bridge-bill</link>
  <pubDate>Mon, 16 Mar 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>Gullwing Bridge reopened to traffic on Monday after nine months of work. The repair of Gullwing Bridge cost 4.2 million crowns, according to the council's accounts.</p><p>Engineers replaced 36 corroded cables and widened the footpath.</p>]]></content:encoded>
</item>
<item>
  <title>Moth Street Library stays open until midnight</title>
  <link>https://gazette.example/library-hours</link>
  <pubDate>Thu, 12 Mar 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>Moth Street Library will stay open until midnight on weekdays from April. Head librarian Odile Fennimore said that night workers had asked for the change. She expects the trial to last six months.</p>]]></content:encoded>
</item>
<item>
  <title>Lantern festival draws a record crowd</title>
  <link>https://gazette.example/lantern-festival</link>
  <pubDate>Thu, 05 Mar 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>About 48,000 people came to the Quillhaven lantern festival, the organisers estimate. The prize for best lantern went to a paper whale built by the pupils of Tern Hill School.</p>]]></content:encoded>
</item>
<item>
  <title>Barnaby Thistlewick elected mayor</title>
  <link>https://gazette.example/mayor-elected</link>
  <pubDate>Tue, 24 Feb 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>Barnaby Thistlewick was elected mayor of Quillhaven on Monday with 54 percent of the vote. He promised to plant 2,000 pear trees and to mend the harbour clock.</p>]]></content:encoded>
</item>
<item>
  <title>Tram trials begin at night</title>
  <link>https://gazette.example/tram-trials</link>
  <pubDate>Wed, 11 Feb 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>Night trials of the Quillhaven tram began in February with sandbags in place of passengers. The trials showed that the curve at Pepper Quay must be reground.</p>]]></content:encoded>
</item>
<item>
  <title>Crumb &amp; Compass wins the regional bread prize</title>
  <link>https://gazette.example/bakery-prize</link>
  <pubDate>Wed, 28 Jan 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>The Crumb &amp; Compass bakery won the regional bread prize with a seaweed rye loaf. The loaf is proved for 30 hours in a cellar under the old customs house.</p>]]></content:encoded>
</item>
<item>
  <title>Harbour clock stops after 112 years</title>
  <link>https://gazette.example/harbour-clock</link>
  <pubDate>Fri, 09 Jan 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>The harbour clock stopped on New Year's Day after running for 112 years. A family of jackdaws had filled its gears with twigs.</p>]]></content:encoded>
</item>
</channel>
</rss>
