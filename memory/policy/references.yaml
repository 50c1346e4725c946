# A number after one of these is a reference, even if it is short.
reference_cues: [order, refund, ticket, case, claim, reference, ref, number, "no", id, 订单, 单号, 退款, 编号, 工单, 号]
# A number beside one of these is not a reference.
units: [dollars, dollar, usd, eur, euros, pounds, gbp, rmb, yuan, days, weeks, hours, 元, 块, 年, 天]
phone_cues: [phone, mobile, call me at, call me on, tel, 电话, 手机, 手机号, 电话号码, 手机号码]
