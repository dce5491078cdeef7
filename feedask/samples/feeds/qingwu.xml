<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/">
<channel>
<title>青梧科技</title>
<link>https://qingwu.example/</link>
<language>zh</language>
<item>
  <title>星槎 X2 手机发布</title>
  <link>https://qingwu.example/xingcha-x2</link>
  <pubDate>Wed, 18 Mar 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>星槎 X2 手机于3月18日发布，售价4999元。星槎 X2 的电池容量为6000毫安时，重189克。</p><p>这款手机不附送充电器。</p>]]></content:encoded>
</item>
<item>
  <title>墨鱼-4o发布：能读古籍的模型</title>
  <link>https://qingwu.example/moyu</link>
  <pubDate>Fri, 13 Mar 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>青梧实验室发布了语言模型墨鱼-4o，它能为没有标点的古籍断句。在实验室自己的测试中，墨鱼-4o的断句准确率为96.5%。</p>]]></content:encoded>
</item>
<item>
  <title>采茶机器人下田</title>
  <link>https://qingwu.example/jiqiren</link>
  <pubDate>Wed, 04 Mar 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>采茶机器人“小芽”每小时可采摘3公斤嫩芽，大约相当于两名熟练工人。它由云汀理工学院研制。</p>]]></content:encoded>
</item>
<item>
  <title>砚台芯片开始量产</title>
  <link>https://qingwu.example/xinpian</link>
  <pubDate>Wed, 25 Feb 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>砚台芯片已开始量产，采用14纳米工艺，主要用于电表和水表。</p>]]></content:encoded>
</item>
<item>
  <title>Zorbit 文档有了中文版</title>
  <link>https://qingwu.example/zorbit-zhongwen</link>
  <pubDate>Thu, 12 Feb 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>Zorbit 编程语言的官方文档有了中文版，由32名志愿者历时八个月译成。</p>]]></content:encoded>
</item>
<item>
  <title>星槎 X1 降价</title>
  <link>https://qingwu.example/xingcha-x1</link>
  <pubDate>Mon, 02 Feb 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>星槎 X1 手机的售价降至2999元。厂商承诺再提供三年系统更新。</p>]]></content:encoded>
</item>
<item>
  <title>无人船开始给海岛送快递</title>
  <link>https://qingwu.example/wurenchuan</link>
  <pubDate>Mon, 19 Jan 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>无人船“浮萍号”开始向螺岛运送快递，单程需要40分钟，每次可载200公斤。</p>]]></content:encoded>
</item>
<item>
  <title>竹简输入法开放源代码</title>
  <link>https://qingwu.example/shurufa</link>
  <pubDate>Tue, 06 Jan 2026 09:00:00 +0000</pubDate>
  <content:encoded><![CDATA[<p>竹简输入法已开放源代码。它完全在本机运行，不会上传用户输入的内容。</p>]]></content:encoded>
</item>
</channel>
</rss>
