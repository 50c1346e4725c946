# Model-written. Each sort of thing, with the words for it. A word may stand under several.
kinds:
  phone: [phone, mobile, smartphone, cellphone, cell phone, handset, 手机]
  headphones: [headphones, earphones, earbuds, headset, 耳机]
  laptop: [laptop, notebook, computer, 笔记本, 笔记本电脑, 电脑]
  desktop: [desktop, pc, computer, 台式机, 电脑]
  tablet: [tablet, 平板, 平板电脑]
  watch: [watch, smartwatch, 手表]
  television: [tv, television, telly, 电视, 电视机]
  monitor: [monitor, 显示器]
  keyboard: [keyboard, 键盘]
  mouse: [mouse, 鼠标]
  speaker: [speaker, soundbar, 音箱, 音响]
  camera: [camera, 相机, 摄像头]
  router: [router, modem, 路由器]
  printer: [printer, 打印机]
  charger: [charger, power bank, 充电器, 充电宝]
  console: [console, 游戏机]
  reader: [e reader, ereader, 阅读器, 电纸书]
  fridge: [fridge, refrigerator, 冰箱]
  washer: [washer, washing machine, 洗衣机]
  vacuum: [vacuum, hoover, 吸尘器, 扫地机, 扫地机器人]
  air_conditioner: [air conditioner, aircon, 空调]
  car: [car, vehicle, 汽车, 车子]
  bicycle: [bike, bicycle, 自行车, 单车]
  shoes: [shoes, sneakers, trainers, boots, 鞋, 鞋子]
  coat: [coat, jacket, 外套, 大衣, 夹克]
  bag: [bag, backpack, handbag, 背包, 包包]
# Papers, which become anchors even when no entity stands behind them.
papers:
  report: [report, 报告, 报表, 周报, 月报, 报销单, 化验单]
  invoice: [invoice, bill, receipt, 发票, 账单, 收据, 对账单]
  claim: [claim, 理赔单, 报销单]
  application: [application, form, 申请表, 申请单, 表单, 登记表]
  contract: [contract, agreement, lease, 合同, 协议]
  proposal: [proposal, quotation, 方案, 提案, 报价单]
  presentation: [presentation, slides, slide deck, ppt, 幻灯片, 演示文稿]
  spreadsheet: [spreadsheet, timesheet, 表格, 工时表]
  booking: [booking, reservation, itinerary, 预订, 行程单]
  prescription: [prescription, 处方, 药方]
# These can mean any paper.
any_paper: [document, doc, file, paperwork, 单子, 单据, 文件, 文档, 材料]
# Product lines that are of a sort without saying so.
lines:
  phone: [iphone, pixel, galaxy s, galaxy z, redmi, 红米]
  headphones: [airpods, buds, freebuds, quietcomfort, wh 1000, wf 1000]
  laptop: [macbook, thinkpad, matebook, chromebook]
  desktop: [imac]
  tablet: [ipad, galaxy tab, matepad]
  console: [playstation, xbox, nintendo switch]
  reader: [kindle]
# Other spellings of a make.
makes:
  apple: [apple, 苹果]
  huawei: [huawei, 华为]
  xiaomi: [xiaomi, 小米]
  samsung: [samsung, 三星]
  sony: [sony, 索尼]
  lenovo: [lenovo, 联想]
  dell: [dell, 戴尔]
made_by:
  apple: [iphone, ipad, imac, macbook, airpods]
  samsung: [galaxy]
  lenovo: [thinkpad]
# After a name, one of these makes it another model.
variants: [pro, max, plus, mini, ultra, air, se, lite, xr, xs, x, fe]
# A number before one of these is an amount, not a model.
units: [day, week, month, year, hour, minute, time, dollar, euro, pound, yuan, gb, tb, am, 天, 周, 月, 年, 日, 次, 元, 块, 个, 点, 小, 分]
# Between a type and its id.
numbering: [number, "no", id, ref, 号, 编, 码, 是]
pointers: [that, this, those, these, same, 那, 这, 该, 上次, 刚才]
# A paper after one of these is a particular one.
owners: [my, our, the, that, this, 我, 那, 这]
# Between a paper and its date, when the date comes first and when it follows.
links: [的, 那, 这, 张, 份, 个]
dated_by: [from, for, dated]
# These say nothing of which paper is meant.
vague: [other, second, third, previous, next, earlier, later, above, wrong, right, whole, full, only, best, 另, 外, 第, 二, 三, 前, 面, 上, 次]
# Nobody's own papers.
public: [weather, traffic, news, stock, surf, snow, ski, 天气, 路况, 新闻]
# Words that do not tell one thing from another.
plain: [a, an, the, my, our, your, his, her, their, that, this, those, these, same, some, any, i, me, we, you, it, is, are, was, were, be, been,
  do, does, did, has, have, had, can, could, will, would, should, of, for, to, in, "on", at, by, with, from, about, and, or, but, not, "no", so, if,
  what, which, where, when, why, how, please, one, own, new, old, last, latest, recent, current, first, broken, lost, damaged, faulty, open,
  check, cancel, track, return, fix, repair, find, send, show, update, renew, use, using, just, got, get, again, still, now, today, yesterday,
  我, 的, 们, 你, 您, 他, 她, 它, 那, 这, 该, 个, 张, 份, 台, 部, 副, 只, 款, 笔, 件, 双, 条, 些, 了, 吗, 呢, 吧, 啊, 是, 在, 有, 和, 跟, 把, 给, 帮,
  请, 一, 下, 查, 看, 问, 买, 用, 要, 想, 新, 旧, 就, 还, 都, 也, 么, 什, 怎, 哪, 找, 退, 修, 换, 刚, 对, 于]
