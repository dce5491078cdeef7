<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/">
<channel>
<title>山海小誌</title>
<link>https://shanhai.example/</link>
<language>zh-TW</language>
<item>
  <title>螺島燈塔開放參觀</title>
  <link>https://shanhai.example/dengta</link>
  <pubDate>Mon, 16 Mar 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>螺島燈塔從三月起開放參觀，每天限額80人。燈塔建於1907年，共有154級台階。</p>]]></content:encoded>
</item>
<item>
  <title>霧橋鳳梨酥的秘密</title>
  <link>https://shanhai.example/fengli</link>
  <pubDate>Sat, 07 Mar 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>霧橋鳳梨酥的內餡加入了陳年梅醋，所以甜而不膩。這個配方已經傳了四代。</p>]]></content:encoded>
</item>
<item>
  <title>雲汀古道全線修復</title>
  <link>https://shanhai.example/budao</link>
  <pubDate>Sat, 28 Feb 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>雲汀古道全長18公里，走完全程大約需要七個小時。沿途有三座可以免費取水的涼亭。</p>]]></content:encoded>
</item>
<item>
  <title>螢火蟲季提早到來</title>
  <link>https://shanhai.example/yinghuo</link>
  <pubDate>Sun, 15 Feb 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>由於冬季偏暖，蘆花洲的螢火蟲季比往年提早了兩週。觀賞時請勿使用手電筒。</p>]]></content:encoded>
</item>
<item>
  <title>只賣一本書的書店</title>
  <link>https://shanhai.example/shudian</link>
  <pubDate>Wed, 04 Feb 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>「一冊書店」每個星期只賣一本書，店主會在週五晚上朗讀其中一章。</p>]]></content:encoded>
</item>
<item>
  <title>硯山溫泉重新營業</title>
  <link>https://shanhai.example/wenquan</link>
  <pubDate>Tue, 27 Jan 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>硯山溫泉在整修一年後重新營業，泉水溫度為攝氏42度。</p>]]></content:encoded>
</item>
<item>
  <title>老漁場變成濕地公園</title>
  <link>https://shanhai.example/yuchang</link>
  <pubDate>Sat, 17 Jan 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>廢棄的老漁場已改建為濕地公園，目前記錄到73種水鳥。</p>]]></content:encoded>
</item>
<item>
  <title>最後一位油紙傘師傅收了徒弟</title>
  <link>https://shanhai.example/zhisan</link>
  <pubDate>Mon, 05 Jan 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>油紙傘師傅藍阿滿收了兩名徒弟。做一把油紙傘要經過86道工序。</p>]]></content:encoded>
</item>
</channel>
</rss>
