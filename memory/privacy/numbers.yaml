# Words that say what a number is. Right before a number they decide; further away the number must pass a check too.
cues:
  card: [card, cards, credit card, debit card, visa, mastercard, master card, amex, american express, unionpay, cc, 卡, 卡号, 银行卡, 信用卡, 借记卡, 储蓄卡, 金融卡]
  account: [account, acct, acc, a/c, bank account, iban, 账号, 账户, 户口, 银行账号, 存折]
  identity: [national id, id card, identity card, identity, identification, id number, my id, passport, driver's license, drivers license, driver's licence, driving licence, driver license, national insurance, ni number, nino, tax id, taxpayer id, tin, medicare, hkid, 证件, 护照, 驾照, 驾驶证, 社保, 社保卡, 医保卡, 居留证, 通行证, 税号]
  # These numbers stay, even if they pass a checksum by chance.
  other: [order, orders, tracking, shipment, parcel, package, waybill, awb, invoice, receipt, ticket, case number, case id, claim, booking, reservation, confirmation, reference, ref, transaction, refund number, refund id, serial, imei, iccid, isbn, barcode, sku, policy, phone, mobile, cell, tel, telephone, fax, whatsapp, call me, 订单, 单号, 快递, 运单, 物流, 发票, 工单, 流水, 交易, 退款单, 退款编号, 序列, 条码, 保单, 电话, 手机, 座机, 热线, 微信, qq, qq账号]
# Identity numbers that python-stdnum checks: its module, with the cues.
schemes:
  cn.ric: [身份证, 身分证, resident id, chinese id]
  us.ssn: [ssn, social security, social, ss#, 社会安全]
  us.itin: [itin]
  ca.sin: [sin, social insurance]
  gb.nhs: [nhs]
  in_.aadhaar: [aadhaar, aadhar]
  in_.pan: [pan]
  br.cpf: [cpf]
  es.dni: [dni]
  es.nie: [nie]
  it.codicefiscale: [codice fiscale, fiscal code]
  fr.nir: [nir, insee]
  de.idnr: [steuer-id, idnr]
  nl.bsn: [bsn]
  pl.pesel: [pesel]
  se.personnummer: [personnummer]
  no.fodselsnummer: [fodselsnummer, fødselsnummer]
  fi.hetu: [hetu]
  dk.cpr: [cpr]
  ie.pps: [pps, ppsn]
  au.tfn: [tfn, tax file]
  za.idnr: [south african id]
  kr.rrn: [rrn, resident registration]
  mx.curp: [curp]
  my.nric: [nric, mykad]
  tr.tckimlik: [kimlik]
# What may stand between a cue and its number.
links: [number, numbers, num, nr, "no", id, code, is, was, are, it, its, "'s", reads, here, at, "on", me, new, sure, ok, okay, "yes", 号码, 号, 字号, 编号, 是, 为, 就是, 的, 如下, 后六位, 后6位, 后八位, 好的, 改成, 改为, 换成]
# After the number: "... is my order number".
back_links: [is my, is the, was my, was the, that's my, 是我的, 是, 这是我的, 这个, 这笔, 这张]
# A number before one of these is an amount.
units: [dollars, usd, eur, euros, pounds, gbp, rmb, yuan, points, 元, 块, 万, 美元, 积分]
# Issuers' prefixes and lengths, for a card number that has no cue.
issuers: '4\d{12}(?:\d{3}){0,2}|(?:5[0-8]|2[2-7]|35)\d{14}|3[47]\d{13}|3[0689]\d{12}|(?:6\d|81)\d{14,17}|95\d{17}'
