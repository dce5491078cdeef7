"""Chinese word lists, in simplified characters. They are matched against whole words, as the segmenter finds them."""

PARTICLES = frozenset("的 了 吗 呢 吧 啊 呀 么 嘛 啦 来着".split())
FUNCTION_WORDS = PARTICLES | frozenset(
    """请问 告诉 为什么 为啥 为何 什么 什么样 啥 咋 怎么 怎么样 怎么办 怎么回事 怎样 如何 多少 多久 多大 多长
    多高 多远 多重 多快 多长时间 多少钱 几 几个 几点 几天 几年 几次 几岁 多 哪 哪个 哪些 哪里 哪儿 哪位 哪家
    哪种 哪年 哪天 哪款 谁 何时 时候 是否 是不是 有没有 能不能 关于 以及 是 有 在 和 与 跟 被 把 给 从 都 还
    还有 就 也 又 会 能 要 叫 个 那 那个 那些 那么 这 这个 这些 我 你 他 她 它 他们 她们 它们 我们 到底 一共
    总共 现在 后来 一下 是从 是因为""".split()
)
# Words that ask for articles and say nothing of their subject, by what they ask for.
REQUEST_WORDS = {
    "article": """文章 帖子 博客 博文 日志 网志 报道 视频 节目 长文 故事 内容 篇 一篇 期 一期 条 则
        那条 哪篇 订阅 源""".split(),
    "publish": "写 写过 写了 发 发过 发布 发表 更 标题 署名 系列".split(),
    "find": "记得 找 找找 找出 讲".split(),
    "list": "列 列出 列出来 列表 清单 所有 全部".split(),
    "count": "几篇 几期 几条 几则 共 数 篇数 数量 存".split(),
    "summary": """总结 概括 摘要 要点 重点 划重点 太长 大意 主要 核心 观点 简单 不看 句 话 句话 三句话 讲完 说完
        省流 提炼""".split(),
    "topic": """新闻 消息 新 新鲜事 资讯 动态 动静 头条 大事 发生 情况 近况 概况 概览 进展 最近 最新 近期 更新
        来龙去脉 时间线 汇总 梳理 事 这事 事件 相关 有关 方面 讲讲 说说 介绍""".split(),
    "compare": "对比 比较 各 各自 分别 不同 不一样 看法".split(),
    "other": "说 聊 提到 看看 看 请 帮 帮我 过 些 点 下 带 里 出来 次".split(),
}
PRONOUNS = "它 他 她 它们 他们 她们 这个 那个 这 那 这篇 那篇".split()
ORDINALS = [f"第{number}" for number in "一二三四五六七八九十"]
