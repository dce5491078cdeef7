<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/">
<channel>
<title>云汀日报</title>
<link>https://yunting.example/</link>
<language>zh</language>
<item>
  <title>云汀地铁三号线将于6月28日开通</title>
  <link>https://yunting.example/ditie</link>
  <pubDate>Thu, 19 Mar 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>云汀地铁三号线将于6月28日开通，全长32公里，设车站21座。全程票价为6元，首班车在早上五点半发出。</p>]]></content:encoded>
</item>
<item>
  <title>云汀马拉松落幕，岑小满夺冠</title>
  <link>https://yunting.example/malasong</link>
  <pubDate>Sun, 15 Mar 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>岑小满以2小时26分的成绩获得云汀马拉松女子组冠军。本届比赛共有1.8万名选手参加。</p>]]></content:encoded>
</item>
<item>
  <title>雾桥图书馆正式开放</title>
  <link>https://yunting.example/tushuguan</link>
  <pubDate>Sun, 08 Mar 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>雾桥图书馆于3月8日正式开放，藏书120万册。它的屋顶是一座茶园，读者可以在那里看书。</p>]]></content:encoded>
</item>
<item>
  <title>云汀春茶产量预计增长</title>
  <link>https://yunting.example/chaye</link>
  <pubDate>Fri, 27 Feb 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>云汀农业局预计今年春茶产量为860吨，比去年增长12%。增产的主要原因是冬季雨水充足。</p>]]></content:encoded>
</item>
<item>
  <title>元宵灯会改在芦花洲举办</title>
  <link>https://yunting.example/dengzhan</link>
  <pubDate>Wed, 18 Feb 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>今年的云汀元宵灯会改在芦花洲举办，原因是老城区正在更换排水管。灯会不收门票。</p>]]></content:encoded>
</item>
<item>
  <title>码头的猫有了自己的户口</title>
  <link>https://yunting.example/mao</link>
  <pubDate>Fri, 06 Feb 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>云汀码头为47只流浪猫登记了身份并植入芯片。志愿者每天喂食两次。</p>]]></content:encoded>
</item>
<item>
  <title>白鹭大桥完成合龙</title>
  <link>https://yunting.example/daqiao</link>
  <pubDate>Sat, 24 Jan 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>白鹭大桥于1月24日完成合龙，主跨长680米。大桥预计明年秋天通车。</p>]]></content:encoded>
</item>
<item>
  <title>社区食堂增至五十家</title>
  <link>https://yunting.example/shitang</link>
  <pubDate>Sat, 10 Jan 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>云汀的社区食堂已增至50家，六十岁以上的居民用餐可享半价。</p>]]></content:encoded>
</item>
</channel>
</rss>
