# The default entity types. A tenant adds types, or changes fields of these, with the same keys.
#   words       what people call one
#   hints       words that favour this type when two entities fit equally
#   domain      the least sensitive domain that its entities are filed under
#   status      the state's fields that may hold the status; the first one present counts
#   names       the fields that say what it is
#   contents    the fields that say what it is about; they find it too, but a name wins
#   summary     the only fields that are kept, beside those above; by default all that fit
#   critical    in every context, unless its status is one of `closed`
#   operations  for a business slot and an operation: the fields to read, and the values that refuse it
order:
  words: [order, purchase, parcel, package, delivery, shipment, 订单, 单子, 那单, 这单, 包裹, 快递]
  hints: [bought, buy, ordered, purchased, 买, 下单]
  status: [status, order_status, state]
  operations:
    refund:
      cancel: {fields: [refund_status, status], refused: [refunded, 已退款, 退款成功, 退款完成]}
      reopen: {fields: [refund_status, status], refused: [refunded, refunding, 已退款, 退款成功, 退款完成, 退款中]}
refund:
  words: [refund, 退款, 退款单]
  domain: finance
  operations:
    refund:
      cancel: {refused: [refunded, paid, completed, rejected, cancelled, canceled, closed, 已退款, 已完成, 已拒绝, 已取消, 已关闭]}
      reopen: {refused: [refunded, paid, completed, open, pending, processing, 已退款, 已完成, 处理中, 退款中]}
device:
  words: [device, gadget, 设备, 机器, 机子]
contract:
  words: [contract, agreement, lease, 合同, 合约, 协议]
ticket:
  words: [ticket, case, complaint, support request, 工单, 单子, 投诉]
  critical: true
  closed: [closed, resolved, solved, done, completed, cancelled, canceled, rejected, 已关闭, 关闭, 已解决, 已完成, 已取消, 已结单, 已办结]
subscription:
  words: [subscription, membership, 订阅, 会员, 套餐]
invoice:
  words: [invoice, bill, 发票, 账单, 单子]
  domain: finance
expense_report:
  words: [expense report, expense claim, report, 报销单, 报销, 单子]
  domain: work
